// Counts Backstory's own nodes and edges. Neo4j keeps these counts, so this seldom reads data.
// $types: the types of our edges
// $edges: how many are expected; only if the database has another number are those of other types told apart
CALL () { MATCH (n:AnyNote) RETURN count(n) AS notes }
CALL () { MATCH (n:Layer) RETURN count(n) AS layers }
CALL () { MATCH (n:Chunk) RETURN count(n) AS chunks }
CALL () { MATCH (n:Group) RETURN count(n) AS groups }
CALL () { MATCH (n:Commit) RETURN count(n) AS commits }
CALL () { MATCH (n:LedgerPage) RETURN count(n) AS pages }
CALL () { MATCH ()-[r]->() RETURN count(r) AS everything }
CALL (everything) {
  WHEN everything = $edges THEN RETURN everything AS edges
  ELSE MATCH ()-[r:$any($types)]->() RETURN count(r) AS edges
}
RETURN notes + layers + chunks + groups + commits + pages AS nodes, edges
