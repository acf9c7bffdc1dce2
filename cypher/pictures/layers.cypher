// Every layer that some notes have had up to a moment.
// $ids: the notes
// $moment: a datetime
UNWIND $ids AS id
MATCH (:AnyNote {id: id})-[:HAS_LAYER]->(layer WHERE layer.valid_from <= $moment AND layer.change <> 'deleted')
RETURN id AS note, layer.number AS number, layer.valid_from AS valid_from, layer.valid_to AS valid_to,
  layer.valid_from < layer.recorded_at AS assumed, layer.path AS path, layer.title AS title, layer.day AS day,
  layer.recorded_at <= $moment AS recorded
ORDER BY number
