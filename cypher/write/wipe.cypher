// Deletes everything derived from the journal. Nodes with other labels are not ours, and stay.
// Memo is the label of a ledger page in derivation 1.
MATCH (node:AnyNote|Layer|Chunk|Group|Commit|LedgerPage|Memo)
CALL (node) { DETACH DELETE node } IN TRANSACTIONS OF 2000 ROWS
