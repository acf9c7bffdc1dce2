// Stores pages of the ledger.
// $rows: each [number, bytes]
UNWIND $rows AS row
MERGE (page:LedgerPage {page: row[0]})
SET page.data = row[1]
