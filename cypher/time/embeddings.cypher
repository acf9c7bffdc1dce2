// Each layer's vector: the caller's own, else the mean of its chunks'. None while any of those is missing.
// $ids: the layers
MATCH (vault:Vault {key: 1})
UNWIND $ids AS id
MATCH (layer:Layer {id: id})<-[:HAS_LAYER]-(note)
MATCH (note)-[r:HAS_CHUNK|PAST_HAS_CHUNK WHERE r.valid_from <= layer.valid_from < r.valid_to]->(chunk)
WITH vault, id, layer, collect(chunk.embedding) AS vectors, count(chunk) AS chunks WHERE size(vectors) = chunks
RETURN id, CASE WHEN layer.vector_model = vault.model THEN layer.vector ELSE
  [at IN range(0, size(vectors[0]) - 1) | reduce(sum = 0.0, vector IN vectors | sum + vector[at]) / chunks] END AS vector
