// The indexer's ledger.
MATCH (memo:Memo)
RETURN memo.data AS data ORDER BY memo.page
