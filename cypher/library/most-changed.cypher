// The notes that were edited most often, and the reason for the last edit.
MATCH (note:Note)-[:HAS_LAYER]->(layer {change: 'changed'})
WITH note, count(layer) AS edits, max(layer.number) AS latest
MATCH (note)-[:HAS_LAYER]->(layer {number: latest})
RETURN note.path AS path, edits, date(layer.recorded_at) AS last_edit, layer.reason AS reason
ORDER BY edits DESC, path LIMIT 25
