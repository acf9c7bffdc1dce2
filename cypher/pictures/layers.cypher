// Every layer that some notes have had up to a moment, oldest first.
// $ids: the notes
// $moment: a datetime
UNWIND $ids AS id
MATCH (:AnyNote {id: id})-[:HAS_LAYER]->(layer WHERE layer.valid_from <= $moment)
RETURN id AS note, layer.number AS number, layer.valid_from AS valid_from, layer.valid_to AS valid_to,
  layer.recorded_at AS recorded_at, layer.change AS change, layer.formatting IS NOT NULL AS formatting,
  layer.pruned IS NOT NULL AS pruned, layer.path AS path, coalesce(layer.title, layer.path) AS title,
  layer.date_text AS date, coalesce(layer.tags, []) AS tags, coalesce(layer.episodes, []) AS episodes
ORDER BY number
