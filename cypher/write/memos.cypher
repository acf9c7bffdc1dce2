// Stores pages of the indexer's ledger.
// $rows: each [number, bytes]
UNWIND $rows AS row
MERGE (memo:Memo {page: row[0]})
SET memo.data = row[1]
