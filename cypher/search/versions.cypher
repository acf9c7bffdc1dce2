// The last layer, up to a moment, that held each of some chunks.
// $chunks: element ids
// $layers: null, or the only layers that count
// $moment: a datetime
UNWIND $chunks AS id
MATCH (chunk:Chunk) WHERE elementId(chunk) = id
MATCH (:AnyNote {id: chunk.note_id})-[:HAS_LAYER]->(layer)
WHERE chunk.valid_from < layer.valid_to AND layer.valid_from < chunk.valid_to AND layer.valid_from <= $moment
  AND layer.change <> 'deleted' AND layer.pruned IS NULL AND ($layers IS NULL OR layer.id IN $layers)
WITH id, layer ORDER BY layer.number DESC
RETURN id, collect(layer.id)[0] AS layer
