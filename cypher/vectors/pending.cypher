// The chunks that wait for a vector, today's first and among those the newest.
// $note: null, or the id of the one note to look at
// $most: null, or how many
CALL () {
  WHEN $note IS NULL THEN MATCH (chunk:Unembedded) RETURN chunk
  ELSE MATCH (:AnyNote {id: $note})-[:HAS_CHUNK|PAST_HAS_CHUNK]->(chunk:Unembedded) RETURN chunk
}
WITH chunk ORDER BY chunk.valid_to DESC, chunk.valid_from DESC LIMIT coalesce($most, 1000000000)
RETURN collect(elementId(chunk)) AS ids
