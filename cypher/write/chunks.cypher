// Adds chunks. Those with no vector wait for the embedder, if the vault has one.
// $rows: each [times, a list of the other properties of the chunks with those times]
// $embedder: whether the vault has a model
UNWIND $rows AS alike
WITH alike[1] AS rows, {valid_from: datetime(alike[0].valid_from), valid_to: datetime(alike[0].valid_to)} AS times
LET tense = CASE times.valid_to.year WHEN 9999 THEN '' ELSE 'PAST_' END
UNWIND rows AS row
MATCH (note:AnyNote {id: row.note_id})
CREATE (chunk:Chunk:$(CASE WHEN $embedder AND row.embedding IS NULL THEN ['Unembedded'] ELSE [] END))
SET chunk += times, chunk += row
CREATE (note)-[:$(tense + 'HAS_CHUNK') {valid_from: times.valid_from, valid_to: times.valid_to}]->(chunk)
RETURN count(*) AS written
