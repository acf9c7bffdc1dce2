// Other notes that were once a direct cause, or effect, of some notes. Those that parted last come first.
// $ids: the notes
// $causes: true for causes, false for effects
// $moment: a datetime
// $limit: how many
UNWIND $ids AS id
MATCH (note:AnyNote {id: id})-[r:PAST_FOLLOWS WHERE r.valid_to <= $moment]-(other)
WHERE (startNode(r) = note) = $causes AND NOT other.id IN $ids
WITH other.id AS id, max(r.valid_to) AS parted
RETURN id ORDER BY parted DESC, id LIMIT $limit
