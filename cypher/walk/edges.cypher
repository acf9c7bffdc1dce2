// The edges among some notes, each as [effect, cause, whether it is causal].
// $ids: the notes
// $types: the edge types that count
// $causal: those of them that are causal
// $moment: a datetime
UNWIND $ids AS id
MATCH (:AnyNote {id: id})-[r:$any($types) WHERE r.valid_from <= $moment < r.valid_to]->(cause WHERE cause.id IN $ids)
WITH id, cause, max(type(r) IN $causal) AS causal
RETURN collect([id, cause.id, causal]) AS edges
