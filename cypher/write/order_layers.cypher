// Ties layers to those they replace.
// $rows: each [the later layer's id, the earlier one's]
UNWIND $rows AS row
MATCH (later:Layer {id: row[0]}), (earlier:Layer {id: row[1]})
CREATE (later)-[:REPLACES]->(earlier)
RETURN count(*) AS written
