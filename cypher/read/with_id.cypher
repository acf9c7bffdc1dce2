// The note that has an id, deleted or not.
// $id: a note's id
MATCH (note:AnyNote {id: $id})
RETURN note.id AS id
