// Adds chunks. Those with no vector wait for the embedder, if the vault has one.
// $rows: their properties
// $embedder: whether the vault has a model
UNWIND $rows AS row
MATCH (note:AnyNote {id: row.note_id})
CREATE (chunk:Chunk:$(CASE WHEN $embedder AND row.embedding IS NULL THEN ['Unembedded'] ELSE [] END))
SET chunk = row
CREATE (note)-[:$(CASE row.valid_to.year WHEN 9999 THEN 'HAS_CHUNK' ELSE 'PAST_HAS_CHUNK' END) {
  valid_from: row.valid_from, valid_to: row.valid_to
}]->(chunk)
