// Layers as the log has them, but for their text.
// $ids: the layers
UNWIND $ids AS id
MATCH (layer:Layer {id: id})
RETURN id, layer.note_id AS note, layer.recorded_at AS at, layer.path AS path,
  layer.reason AS reason, layer.commit AS commit, CASE WHEN layer.pruned THEN layer.digest END AS pruned,
  layer.vector AS vector, layer.vector_model AS vector_model
