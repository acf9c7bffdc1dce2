// The edges among some notes, each as [effect, cause, its type today, its basis and evidence].
// $ids: the notes
// $types: the edge types that count
// $refused: the bases that do not count
// $moment: a datetime
UNWIND $ids AS id
MATCH (:AnyNote {id: id})-[r WHERE type(r) IN $types AND r.valid_from <= $moment < r.valid_to]->(cause WHERE cause.id IN $ids)
WHERE NOT coalesce(r.basis, '') IN $refused
RETURN collect([id, cause.id, replace(type(r), 'PAST_', ''), r {.basis, .confidence, .evidence, .evidence_in}]) AS edges
