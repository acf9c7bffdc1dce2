// Closes every write: keeps the counts that the next writer should find.
// $nodes: how many nodes this write added, less those it deleted
// $edges: likewise
MATCH (vault:Vault {key: 1})
SET vault.census = [vault.census[0] + $nodes, vault.census[1] + $edges]
RETURN vault.census AS census
