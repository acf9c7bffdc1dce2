// Counts Backstory's own nodes and edges. Neo4j keeps these counts, so this reads no data.
// $types: the types of our edges
CALL () { MATCH (n:AnyNote) RETURN count(n) AS notes }
CALL () { MATCH (n:Layer) RETURN count(n) AS layers }
CALL () { MATCH (n:Chunk) RETURN count(n) AS chunks }
CALL () { MATCH (n:Group) RETURN count(n) AS groups }
CALL () { MATCH (n:Commit) RETURN count(n) AS commits }
CALL () { MATCH (n:LedgerPage) RETURN count(n) AS pages }
CALL () { UNWIND $types AS type CALL (type) { MATCH ()-[r:$(type)]->() RETURN count(r) AS some } RETURN sum(some) AS edges }
RETURN notes + layers + chunks + groups + commits + pages AS nodes, edges
