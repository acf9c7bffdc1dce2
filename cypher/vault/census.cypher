// Counts Backstory's own nodes and edges. Neo4j keeps these counts, so this reads no data.
CALL () { MATCH (n:AnyNote) RETURN count(n) AS notes }
CALL () { MATCH (n:Layer) RETURN count(n) AS layers }
CALL () { MATCH (n:Chunk) RETURN count(n) AS chunks }
CALL () { MATCH (n:Group) RETURN count(n) AS groups }
CALL () { MATCH (n:Commit) RETURN count(n) AS commits }
CALL () { MATCH (n:LedgerPage) RETURN count(n) AS pages }
CALL () {
  MATCH ()-[r:HAS_LAYER|CURRENT|REPLACES|HAS_CHUNK|PAST_HAS_CHUNK|FOLLOWS|PAST_FOLLOWS|SUPERSEDES|PAST_SUPERSEDES
    |SUMMARIZES|PAST_SUMMARIZES|LINKS_TO|PAST_LINKS_TO|AWAITS|PAST_AWAITS|MENTIONS|PAST_MENTIONS|IN_EPISODE
    |PAST_IN_EPISODE|IN_CHAIN|PAST_IN_CHAIN|IN_PROJECT|PAST_IN_PROJECT|HAS_TAG|PAST_HAS_TAG]->()
  RETURN count(r) AS edges
}
RETURN notes + layers + chunks + groups + commits + pages AS nodes, edges
