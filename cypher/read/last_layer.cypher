// A note's last layer with text up to a moment, and when it was deleted if it had been. Nulls if there is none.
// $id: the note
// $number: null, or the only layer that will do
// $moment: a datetime
MATCH (note:AnyNote {id: $id})
OPTIONAL MATCH (note)-[:HAS_LAYER]->(layer)
WHERE layer.valid_from <= $moment AND layer.valid_from < layer.valid_to AND layer.number = coalesce($number, layer.number)
WITH note, layer ORDER BY layer.number DESC LIMIT 1
RETURN note.path AS path, layer.number AS layer, layer.recorded_at AS recorded_at,
  CASE WHEN $number IS NULL AND layer.valid_to <= $moment THEN layer.valid_to END AS ended
