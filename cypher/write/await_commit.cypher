// Waits for a write that is still being committed, as a killed process's last one may be. It changes nothing.
MATCH (vault:Vault {key: 1})
SET vault.lock = true REMOVE vault.lock
