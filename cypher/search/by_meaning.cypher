// The chunks nearest to a vector, best first, each as [id, note, cosine, day]. The index filters before the cut.
// $vector: the query's vector
// $notes: the ids of the notes in scope, or null for all
// $moment: a datetime; nothing later is seen
// $floor: what ended by then is left out; the moment itself, except to look across all time
// $depth: how many chunks
CALL () {
  WHEN $notes IS NULL THEN
    MATCH (chunk:Chunk) SEARCH chunk IN (
      VECTOR INDEX chunk_vectors FOR $vector
      WHERE chunk.valid_from <= $moment AND chunk.valid_to > $floor LIMIT $depth
    ) SCORE AS score
    RETURN chunk, score
  ELSE
    MATCH (chunk:Chunk) SEARCH chunk IN (
      VECTOR INDEX chunk_vectors FOR $vector
      WHERE chunk.valid_from <= $moment AND chunk.valid_to > $floor AND chunk.note_id IN $notes LIMIT $depth
    ) SCORE AS score
    RETURN chunk, score
}
RETURN collect([elementId(chunk), chunk.note_id, 2 * score - 1, toString(chunk.day)]) AS chunks
