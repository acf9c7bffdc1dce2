// Some properties of some layers.
// $ids: the layers
// $properties: the names of the properties
UNWIND $ids AS id
MATCH (layer:Layer {id: id})
RETURN id, [name IN $properties | layer[name]] AS values
