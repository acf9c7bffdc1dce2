// Says that the vector index exists, and its size.
// $dimensions: the size
// $model: the model whose size it is
MATCH (vault:Vault {key: 1, model: $model})
SET vault.dimensions = $dimensions
