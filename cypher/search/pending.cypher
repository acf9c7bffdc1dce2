// How many chunks in scope have no vector yet.
// $notes: the ids of the notes in scope, or null for all
// $moment: a datetime; nothing later is seen
// $floor: what ended by then is left out; the moment itself, except to look across all time
MATCH (chunk:Unembedded)
WHERE ($notes IS NULL OR chunk.note_id IN $notes) AND chunk.valid_to > $floor AND chunk.valid_from <= $moment
RETURN count(chunk) AS pending
