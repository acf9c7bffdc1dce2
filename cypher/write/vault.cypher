// Starts the Vault node afresh. Its revision goes on counting, so that a writer who has not noticed is stopped.
// $values: all its other properties
MERGE (vault:Vault {key: 1})
WITH vault, coalesce(vault.rev, 0) + 1 AS rev
SET vault = $values, vault.key = 1, vault.rev = rev
RETURN rev
