// The fields of some layers beside those of the layers they replaced, each as [id, time, before, after].
// $ids: the layers
UNWIND $ids AS id
MATCH (layer:Layer {id: id})
OPTIONAL MATCH (layer)-[:REPLACES]->(before)
RETURN collect([id, toString(layer.recorded_at), before.fields, layer.fields]) AS transitions
