// Creates notes, or gives them their latest properties.
// $rows: the properties
UNWIND $rows AS row
MERGE (note:AnyNote {id: row.id})
SET note = row, note:Note
REMOVE note:DeletedNote
RETURN count(*) AS written
