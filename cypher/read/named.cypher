// The notes that a name might mean, each as [path, aliases, former paths] at a moment, and today or when it was deleted.
// $keys: the name's keys
// $moment: a datetime
MATCH (note:AnyNote) WHERE any(key IN $keys WHERE key IN note.names)
CALL (note) {
  MATCH (note)-[:HAS_LAYER]->(layer WHERE layer.valid_from < layer.valid_to)
  WITH layer ORDER BY layer.number DESC
  RETURN collect(layer) AS layers, collect(DISTINCT layer.path) AS paths
}
WITH note, layers, [layers[0].path, layers[0].aliases, paths] AS last,
  [layer IN layers WHERE layer.valid_from <= $moment] AS past
RETURN note.id AS id,
  CASE WHEN $moment < past[0].valid_to THEN [past[0].path, past[0].aliases, coll.distinct([layer IN past | layer.path])] END AS then,
  CASE WHEN note:Note THEN last END AS today,
  CASE WHEN note:DeletedNote THEN last END AS gone
ORDER BY layers[0].valid_from DESC
