// The layers, up to a moment, whose text names something.
// $phrase: a Lucene query that finds the candidates, or null to read every layer
// $property: where to look: 'words' or 'body'
// $pattern: a regular expression that it must match
// $moment: a datetime
CALL () {
  WHEN $phrase IS NULL THEN MATCH (node:Layer) RETURN node
  ELSE CALL db.index.fulltext.queryNodes('layer_words', $phrase) YIELD node RETURN node
}
WITH node WHERE node.valid_from <= $moment AND node[$property] =~ $pattern
RETURN collect(node.id) AS ids
