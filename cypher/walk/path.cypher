// The notes on a shortest route from an effect to a cause, if there is one.
// $effect: a note
// $cause: another
// $types: the edge types to walk
// $refused: the bases that do not count
// $moment: a datetime
MATCH (effect:AnyNote {id: $effect}), (cause:AnyNote {id: $cause})
MATCH p = ANY SHORTEST (effect)-[r:$any($types)
  WHERE r.valid_from <= $moment < r.valid_to AND NOT coalesce(r.basis, '') IN $refused]->+(cause)
RETURN [note IN nodes(p) | note.id] AS ids
