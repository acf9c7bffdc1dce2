// Those of some layers whose note has the same text at a moment.
// $ids: the layers
// $moment: a datetime
UNWIND $ids AS id
MATCH (then:Layer {id: id})<-[:HAS_LAYER]-(note)
MATCH (note)-[:HAS_LAYER]->(now WHERE now.valid_to > $moment AND now.valid_from <= $moment AND now.digest = then.digest)
RETURN collect(id) AS ids
