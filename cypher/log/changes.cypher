// Layers as the log has them, but for their text.
// $ids: the layers
UNWIND $ids AS id
MATCH (layer:Layer {id: id})
RETURN id, layer.note_id AS note, layer.recorded_at AS at, layer.path AS path,
  CASE WHEN layer.committed_at IS NULL THEN layer {.reason, .author, .commit}
    ELSE {reason: layer.own_reason, author: layer.own_author} END AS attribution,
  CASE WHEN layer.pruned THEN layer.digest END AS pruned,
  layer.vector AS vector, layer.vector_model AS vector_model
