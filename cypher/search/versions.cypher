// The last layer, up to a moment, that held each of some chunks, as [chunk, layer].
// $chunks: element ids
// $layers: null, or the only layers that count
// $moment: a datetime
UNWIND $chunks AS id
MATCH (chunk:Chunk) WHERE elementId(chunk) = id
WITH chunk.note_id AS note, collect([id, chunk.valid_from, chunk.valid_to]) AS chunks
// A note's layers are read once, however many of its chunks there are.
WITH chunks, COLLECT {
  MATCH (:AnyNote {id: note})-[:HAS_LAYER]->(layer)
  WHERE layer.valid_from <= $moment AND layer.change <> 'deleted' AND layer.pruned IS NULL
    AND ($layers IS NULL OR layer.id IN $layers)
  RETURN [layer.id, layer.valid_from, layer.valid_to] ORDER BY layer.number DESC
} AS layers
UNWIND chunks AS chunk
CALL (chunk, layers) {
  UNWIND layers AS layer
  WITH layer WHERE layer[1] < chunk[2] AND chunk[1] < layer[2]
  RETURN layer[0] AS layer LIMIT 1
}
RETURN collect([chunk[0], layer]) AS pairs
