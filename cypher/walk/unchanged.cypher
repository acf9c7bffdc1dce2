// Those of some layers whose note says the same at a moment.
// $ids: the layers
// $moment: a datetime
UNWIND $ids AS id
MATCH (then:Layer {id: id})<-[:HAS_LAYER]-(note)
MATCH (note)-[:HAS_LAYER]->(now WHERE now.valid_to > $moment AND now.valid_from <= $moment)
WHERE now.digest = then.digest OR now.substance = then.substance
RETURN collect(id) AS ids
