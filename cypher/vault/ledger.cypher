// The pages of the ledger, in order.
MATCH (page:LedgerPage)
RETURN page.data AS data ORDER BY page.page
