// What this graph is, and how far its record goes.
MATCH (vault:Vault {key: 1})
CALL () { MATCH (chunk:Unembedded) RETURN count(chunk) AS pending }
RETURN vault {.*, pending} AS vault
