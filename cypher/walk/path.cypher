// The notes on a shortest route from an effect to a cause, if there is one.
// $effect: a note
// $cause: another
// $types: the edge types to walk
// $moment: a datetime
MATCH (effect:AnyNote {id: $effect}), (cause:AnyNote {id: $cause})
MATCH p = shortestPath((effect)-[:FOLLOWS|PAST_FOLLOWS|LINKS_TO|PAST_LINKS_TO*]->(cause))
WHERE all(r IN relationships(p) WHERE type(r) IN $types AND r.valid_from <= $moment < r.valid_to)
RETURN [note IN nodes(p) | note.id] AS ids
