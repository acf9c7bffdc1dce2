// Opens every write: locks the Vault node, then checks that nobody else has written. No row means that someone has.
// $rev: the revision that the writer last saw
// $values: new properties for the Vault node
MATCH (vault:Vault {key: 1})
SET vault.lock = true REMOVE vault.lock
WITH vault WHERE vault.rev = $rev
SET vault += $values, vault.rev = $rev + 1
RETURN vault.rev AS rev
