// Searches and walks the scratch database, so that the JVM's start-up cache learns the code that reads.
// $words: a Lucene query
// $vector: a vector of the index's size
// $ids: the notes in scope
// $moment: a datetime
CALL () {
  MATCH (chunk:Chunk)
  SEARCH chunk IN (
    VECTOR INDEX chunk_vectors FOR $vector WHERE chunk.valid_from <= $moment AND chunk.note_id IN $ids LIMIT 50
  ) SCORE AS score
  RETURN chunk AS node, score
  UNION ALL
  CALL db.index.fulltext.queryNodes('chunk_words', $words) YIELD node, score
  RETURN node, score LIMIT 50
}
MATCH path = (:AnyNote {id: node.note_id})-[edge:FOLLOWS|PAST_FOLLOWS WHERE edge.valid_from <= $moment]->+(cause)
WITH cause, min(length(path)) AS depth
RETURN cause {.*, depth, layers: COLLECT { MATCH (cause)-[:HAS_LAYER]->(layer) RETURN layer }} AS note
ORDER BY cause.date DESC, cause.path LIMIT 10
