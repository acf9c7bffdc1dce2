// A note's layers up to a moment, oldest first. The one current then has no end.
// $id: the note
// $moment: a datetime
MATCH (:AnyNote {id: $id})-[:HAS_LAYER]->(layer WHERE layer.valid_from <= $moment)
RETURN layer.id AS id, layer.number AS number, layer.valid_from AS valid_from,
  CASE WHEN layer.valid_to <= $moment THEN layer.valid_to END AS valid_to, layer.recorded_at AS recorded_at,
  layer.change AS change, layer.formatting IS NOT NULL AS formatting, layer.path AS path,
  layer.pruned IS NOT NULL AS pruned, layer.fields AS fields
ORDER BY number
