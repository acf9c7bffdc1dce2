// The layers of a time in which a header field took another value, oldest first.
// $key: the field's property
// $since: the start, a datetime
// $moment: the end
MATCH (layer:Layer) WHERE $since <= layer.recorded_at <= $moment
OPTIONAL MATCH (layer)-[:REPLACES]->(before)
WITH layer, before WHERE [layer[$key] IS NULL, coalesce(layer[$key], 0)] <> [before[$key] IS NULL, coalesce(before[$key], 0)]
  AND layer.change <> 'deleted' AND layer.pruned IS NULL AND before.pruned IS NULL
WITH layer ORDER BY layer.recorded_at, layer.path
RETURN collect(layer.id) AS ids
