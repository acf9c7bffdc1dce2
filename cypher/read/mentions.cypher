// The layers, up to a moment, whose text names something.
// $phrases: a Lucene query that finds the candidates, or null to read every layer
// $pattern: a regular expression that their words must match
// $moment: a datetime
CALL () {
  WHEN $phrases IS NULL THEN MATCH (node:Layer) RETURN node
  ELSE CALL db.index.fulltext.queryNodes('layer_words', $phrases) YIELD node RETURN node
}
WITH node WHERE node.valid_from <= $moment AND node.words =~ $pattern
RETURN collect(node.id) AS ids
