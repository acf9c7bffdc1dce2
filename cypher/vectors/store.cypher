// Gives chunks their vectors, unless the model has changed or an element id has passed to another chunk meanwhile.
// $rows: each [element id, key, vector]
// $model: the model that made them
MATCH (vault:Vault {key: 1})
SET vault.lock = true REMOVE vault.lock
WITH vault WHERE vault.model = $model
UNWIND $rows AS row
MATCH (chunk:Unembedded) WHERE elementId(chunk) = row[0] AND chunk.key = row[1]
REMOVE chunk:Unembedded
WITH chunk, row
CALL db.create.setNodeVectorProperty(chunk, 'embedding', row[2])
