// The layers, up to a moment, whose text names something.
// $phrase: a Lucene query that finds them
// $pattern: null, or a regular expression that their body must also match
// $moment: a datetime
CALL db.index.fulltext.queryNodes('layer_words', $phrase) YIELD node
WHERE node.valid_from <= $moment AND ($pattern IS NULL OR node.body =~ $pattern)
RETURN collect(node.id) AS ids
