// Deletes everything derived from the journal. Nodes with other labels are not ours, and stay.
MATCH (node:AnyNote|Layer|Chunk|Group|Commit|Memo)
CALL (node) { DETACH DELETE node } IN TRANSACTIONS OF 2000 ROWS
