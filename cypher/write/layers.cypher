// Adds layers.
// $rows: each [times, a list of the other properties of the layers with those times]
UNWIND $rows AS alike
WITH alike[0] AS times, alike[1] AS rows
UNWIND rows AS row
MATCH (note:AnyNote {id: row.note_id})
CREATE (note)-[:HAS_LAYER]->(layer:Layer)
SET layer += times, layer += row
WITH note, layer WHERE times.valid_to.year = 9999
CREATE (note)-[:CURRENT]->(layer)
RETURN count(*) AS written
