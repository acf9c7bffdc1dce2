// The latest path of every note that the graph holds, deleted ones included.
MATCH (note:AnyNote)
RETURN collect(note.path) AS paths
