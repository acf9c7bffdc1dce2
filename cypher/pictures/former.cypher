// Other notes that were once a direct cause, or effect, of some notes. Those that parted last come first.
// $ids: the notes
// $causes: true for causes, false for effects
// $types: the edge types of causes
// $refused: the bases that do not count
// $moment: a datetime
// $limit: how many
UNWIND $ids AS id
MATCH (note:AnyNote {id: id})-[r:$any($types) WHERE r.valid_from <= $moment AND NOT r.basis IN $refused]-(other)
WHERE (startNode(r) = note) = $causes AND NOT other.id IN $ids
WITH other.id AS id, max(r.valid_to) AS parted WHERE parted <= $moment
RETURN id ORDER BY parted DESC, id LIMIT $limit
