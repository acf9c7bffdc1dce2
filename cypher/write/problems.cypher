// Keeps what `check` says of each note.
// $rows: each [id, JSON or null]
UNWIND $rows AS row
MATCH (note:AnyNote {id: row[0]})
SET note.problems = row[1]
