// The causes that some notes name but that are no note.
// $ids: the notes
// $moment: a datetime
UNWIND $ids AS id
MATCH (:AnyNote {id: id})-[r:AWAITS|PAST_AWAITS WHERE r.valid_from <= $moment < r.valid_to]->(missing)
RETURN DISTINCT missing.name AS name ORDER BY name
