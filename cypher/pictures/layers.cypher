// Every layer that some notes have had up to a moment, with the start of its text.
// $ids: the notes
// $moment: a datetime
// $newest: how many of a note's layers come with text
// $characters: how much text each of those comes with
UNWIND $ids AS id
MATCH (:AnyNote {id: id})-[:HAS_LAYER]->(layer WHERE layer.valid_from <= $moment AND layer.change <> 'deleted')
WITH id, collect(layer) AS layers, max(layer.number) AS latest
UNWIND layers AS layer
WITH id, layer, CASE WHEN layer.number > latest - $newest THEN layer.header + layer.body END AS text
RETURN id AS note, layer.number AS number, layer.valid_from AS valid_from, layer.valid_to AS valid_to,
  layer.valid_from < layer.recorded_at AS assumed, layer.path AS path, layer.title AS title, layer.day AS day,
  CASE WHEN layer.recorded_at <= $moment THEN layer.reason END AS reason,
  coalesce(left(text, $characters), '') AS text,
  coalesce(size(text) <= $characters, false) AND layer.pruned IS NULL AS whole
ORDER BY number
