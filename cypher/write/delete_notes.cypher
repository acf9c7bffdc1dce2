// Takes deleted notes out of today's graph.
// $rows: their ids
UNWIND $rows AS id
MATCH (note:AnyNote {id: id})
SET note:DeletedNote
REMOVE note:Note
