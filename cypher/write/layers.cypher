// Adds layers.
// $rows: each [times, a list of the other properties of the layers with those times]
UNWIND $rows AS alike
WITH alike[1] AS rows, {
  valid_from: datetime(alike[0].valid_from), valid_to: datetime(alike[0].valid_to),
  recorded_at: datetime(alike[0].recorded_at), text_since: datetime(alike[0].text_since)
} AS times
UNWIND rows AS row
MATCH (note:AnyNote {id: row.note_id})
CREATE (note)-[:HAS_LAYER]->(layer:Layer)
SET layer += times, layer += row
WITH note, layer WHERE times.valid_to.year = 9999
CREATE (note)-[:CURRENT]->(layer)
RETURN count(*) AS written
