// Gives layers the commit that was made after they were recorded, and its subject where they have no reason.
// $rows: each {id, commit, reason}
UNWIND $rows AS row
MATCH (layer:Layer {id: row.id})
SET layer.commit = row.commit, layer.reason = coalesce(layer.reason, row.reason)
