// Closes every write: keeps the counts that the next writer should find.
// $census: what vault/census gives
MATCH (vault:Vault {key: 1})
SET vault.census = $census
