// Which build of the graph this is.
MATCH (vault:Vault {key: 1})
RETURN vault.build AS build
