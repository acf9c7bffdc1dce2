// Gives layers the commit that was made after they were recorded, and its subject and author where they have none.
// $rows: each {id, commit, at, reason, author}
UNWIND $rows AS row
MATCH (layer:Layer {id: row.id})
SET layer.own_reason = layer.reason, layer.own_author = layer.author
SET layer.commit = row.commit, layer.committed_at = row.at,
  layer.reason = coalesce(layer.reason, row.reason), layer.author = coalesce(layer.author, row.author)
