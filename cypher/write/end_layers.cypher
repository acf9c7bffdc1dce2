// Ends layers that were current.
// $rows: each [id, moment]
UNWIND $rows AS row
MATCH (layer:Layer {id: row[0]})<-[current:CURRENT]-()
SET layer.valid_to = datetime(row[1])
DELETE current
RETURN count(*) AS written
