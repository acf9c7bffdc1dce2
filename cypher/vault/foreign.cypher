// Whether a database with no Vault node holds someone else's data, as against nothing or the remains of a vault.
RETURN EXISTS { () } AND NOT EXISTS { (n:AnyNote|LedgerPage) } AND NOT EXISTS { (n:Layer|Chunk WHERE n.note_id IS NOT NULL AND n.valid_to IS NOT NULL) }
  AND EXISTS { (n WHERE NOT (n:Group AND n.key IS NOT NULL OR n:Commit AND n.moment IS NOT NULL)) } AS foreign
