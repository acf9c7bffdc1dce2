// The notes nearest to the mean vector of a note's opening chunks, best first, each as [note, path, title, date, cosine].
// $id: the note
// $opening: the start of its text
// $depth: how many chunks
// $moment: a datetime
MATCH (:AnyNote {id: $id})-[:HAS_CHUNK|PAST_HAS_CHUNK]->(own)
WHERE own.valid_to > $moment AND own.valid_from <= $moment AND $opening CONTAINS left(own.text, 200)
WITH collect(own.embedding)[..8] AS vectors WHERE size(vectors) > 0
WITH [at IN range(0, size(vectors[0]) - 1) | reduce(sum = 0.0, vector IN vectors | sum + vector[at])] AS mean
WHERE any(value IN mean WHERE value <> 0)
MATCH (chunk:Chunk) SEARCH chunk IN (
  VECTOR INDEX chunk_vectors FOR mean WHERE chunk.valid_from <= $moment AND chunk.valid_to > $moment LIMIT $depth
) SCORE AS score
WITH chunk.note_id AS id, max(score) AS score
MATCH (:AnyNote {id: id})-[:HAS_LAYER]->(layer WHERE layer.valid_to > $moment AND layer.valid_from <= $moment)
ORDER BY score DESC
RETURN collect([id, layer.path, layer.title, layer.date.epochSeconds, 2 * score - 1]) AS notes
