// The notes that a walk could reach if every link that has held up to a moment held at once, the nearest first.
// $id: the note to start from
// $causes: true for causes, false for effects
// $types: the edge types to walk
// $refused: the bases that do not count
// $moment: a datetime
// $limit: how many
MATCH (start:AnyNote {id: $id})
CALL (start) {
  WHEN $causes THEN
    MATCH p = (start)-[r:$any($types) WHERE r.valid_from <= $moment AND NOT coalesce(r.basis, '') IN $refused]->+(note)
    RETURN note.id AS id, min(length(p)) AS depth
  ELSE
    MATCH p = (start)<-[r:$any($types) WHERE r.valid_from <= $moment AND NOT coalesce(r.basis, '') IN $refused]-+(note)
    RETURN note.id AS id, min(length(p)) AS depth
}
RETURN id ORDER BY depth, id LIMIT $limit
