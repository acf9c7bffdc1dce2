// The fields of some layers beside those of the layers they replaced.
// $ids: the layers
UNWIND $ids AS id
MATCH (layer:Layer {id: id})
OPTIONAL MATCH (layer)-[:REPLACES]->(before)
RETURN id, layer.recorded_at AS at, layer.reason AS reason, before.fields AS before, layer.fields AS after
