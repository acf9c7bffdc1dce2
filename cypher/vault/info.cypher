// What this graph is, and how far its record goes.
MATCH (vault:Vault {key: 1})
RETURN properties(vault) AS vault
