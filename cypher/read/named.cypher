// The notes that a name might mean, at a moment, and today or when it was deleted.
// Each is [path, title, [aliases, other names, series], former paths].
// $keys: the name's keys
// $moment: a datetime
MATCH (note:AnyNote) WHERE any(key IN $keys WHERE key IN note.names)
CALL (note) {
  MATCH (note)-[:HAS_LAYER]->(layer WHERE layer.valid_from < layer.valid_to)
  WITH layer ORDER BY layer.number DESC
  RETURN collect(layer) AS layers, collect(DISTINCT layer.path) AS paths
}
WITH note, layers[0] AS newest, paths, [layer IN layers WHERE layer.valid_from <= $moment] AS past
WITH note, newest, past, past[0] AS then,
  [newest.path, newest.title, [newest.aliases, newest.other_names, newest.series], paths] AS last
RETURN note.id AS id,
  CASE WHEN $moment < then.valid_to THEN
    [then.path, then.title, [then.aliases, then.other_names, then.series], coll.distinct([layer IN past | layer.path])] END AS then,
  CASE WHEN note:Note THEN last END AS today,
  CASE WHEN note:DeletedNote THEN last END AS gone
ORDER BY newest.valid_from DESC
