// The layers, up to a moment, whose text names something.
// $phrases: a Lucene query that finds the candidates
// $pattern: a regular expression that their words must match
// $moment: a datetime
CALL db.index.fulltext.queryNodes('layer_words', $phrases) YIELD node
WHERE node.valid_from <= $moment AND node.words =~ $pattern
RETURN collect(node.id) AS ids
