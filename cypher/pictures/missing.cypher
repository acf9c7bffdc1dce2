// The causes that some notes have named, up to a moment, while no note was called that.
// $ids: the notes
// $moment: a datetime
UNWIND $ids AS effect
MATCH (:AnyNote {id: effect})-[r:AWAITS|PAST_AWAITS WHERE r.valid_from <= $moment]->(missing)
RETURN effect, missing.name AS name, r.valid_from AS valid_from, r.valid_to AS valid_to
ORDER BY name, effect, valid_from
