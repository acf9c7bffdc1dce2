// The paths of some layers, oldest first, undated last.
// $ids: the layers
UNWIND $ids AS id
MATCH (layer:Layer {id: id})
RETURN layer.path AS path ORDER BY layer.date, path
