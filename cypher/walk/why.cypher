// The notes that led to some notes, as the vault stood at a moment: how many, and the nearest as [id, depth].
// $ids: the notes to start from
// $types: the edge types to walk
// $refused: the bases that do not count
// $depth: null, or how far to go
// $limit: null, or how many to return
// $moment: a datetime

// The path is used for nothing but min(length()), which lets Neo4j visit each note once.
MATCH (start:AnyNote) WHERE start.id IN $ids
MATCH p = (start)-[r:$any($types)
  WHERE r.valid_from <= $moment < r.valid_to AND NOT coalesce(r.basis, '') IN $refused]->+(note)
WITH note, min(length(p)) AS depth WHERE NOT note.id IN $ids AND depth <= coalesce($depth, depth)
WITH [note.id, depth] AS pair ORDER BY pair[1], pair[0]
WITH collect(pair) AS pairs
RETURN size(pairs) AS total, pairs[..coalesce($limit, size(pairs))] AS found
