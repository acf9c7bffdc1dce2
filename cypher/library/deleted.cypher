// The notes that are gone, with when and why they went.
MATCH (note:DeletedNote)-[:HAS_LAYER]->(layer {change: 'deleted'})
WHERE NOT (layer)<-[:REPLACES]-()
RETURN note.path AS path, note.title AS title, date(layer.recorded_at) AS deleted, layer.reason AS reason
ORDER BY deleted DESC, path
