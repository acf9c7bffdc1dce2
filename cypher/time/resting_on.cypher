// The notes that a change to one note may make stale: those that have rested on it, or on a note that it supersedes.
// $id: the note
// $types: the edge types that a note rests on
MATCH (:AnyNote {id: $id})-[:SUPERSEDES]->{0,1}()<-[:$any($types)]-(note:Note)
WHERE note.id <> $id
RETURN collect(DISTINCT note.id) AS ids
