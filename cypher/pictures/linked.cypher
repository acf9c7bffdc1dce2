// The notes that each of some notes pointed to in a time, with the names that they last had by its end.
// $ids: the notes
// $types: the edge types that count
// $since: the start, a datetime
// $moment: the end
UNWIND $ids AS id
MATCH (:AnyNote {id: id})-[r:$any($types) WHERE r.valid_from <= $moment AND r.valid_to > $since]->(other)
WITH other, collect(DISTINCT id) AS sources
CALL (other) {
  MATCH (other)-[:HAS_LAYER]->(layer WHERE layer.valid_from <= $moment AND layer.valid_from < layer.valid_to)
  RETURN max([layer.number, layer])[1] AS last, collect(DISTINCT layer.path) AS paths
}
FILTER last IS NOT NULL
RETURN sources, other.id AS id, last.path AS path, last.title AS title,
  [last.aliases, last.other_names, last.series] AS names, paths
ORDER BY id
