// Each value that a note's header field has had, and why it moved.
// $note: a note's path
// $field: a header key, in lower case with underscores
WITH 'attr_' + $field AS key
MATCH (:Note {path: $note})-[:HAS_LAYER]->(layer WHERE layer.change <> 'deleted')
OPTIONAL MATCH (layer)-[:REPLACES]->(before)
WITH layer, layer[key] AS value, before[key] AS was
WHERE coalesce(value <> was, value IS NOT NULL OR was IS NOT NULL)
RETURN date(layer.recorded_at) AS day, value, layer.reason AS reason
ORDER BY layer.number
