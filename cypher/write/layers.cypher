// Adds layers.
// $rows: their properties
UNWIND $rows AS row
MATCH (note:AnyNote {id: row.note_id})
CREATE (note)-[:HAS_LAYER]->(layer:Layer)
SET layer = row
WITH note, layer WHERE layer.valid_to.year = 9999
CREATE (note)-[:CURRENT]->(layer)
