// Ends chunks. One that would be left with no duration, by a minor edit, goes altogether.
// $rows: each [a note's id, a map from chunk keys to moments]
UNWIND $rows AS row
MATCH (note:AnyNote {id: row[0]})-[has:HAS_CHUNK]->(chunk)
WITH note, has, chunk, datetime(row[1][chunk.key]) AS at WHERE at IS NOT NULL
DELETE has
CALL (note, chunk, at) {
  WHEN chunk.valid_from < at THEN {
    SET chunk.valid_to = at
    CREATE (note)-[:PAST_HAS_CHUNK {valid_from: chunk.valid_from, valid_to: at}]->(chunk)
  }
  ELSE { DELETE chunk }
}
RETURN count(*) AS written
