// The last layers recorded up to a moment, newest first.
// $moment: a datetime
// $limit: how many
MATCH (layer:Layer) WHERE layer.recorded_at <= $moment
WITH layer ORDER BY layer.recorded_at DESC LIMIT $limit
RETURN layer.id AS id, layer.recorded_at AS at, layer.change AS change, layer.number AS number, layer.path AS path,
  coalesce(layer.title, layer.path) AS title
