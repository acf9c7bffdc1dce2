// Fills a scratch database with made-up notes, so that the JVM's start-up cache learns the code that writes.
// $rows: maps with an id, some words and a vector
// $moment: a datetime
UNWIND $rows AS row
MERGE (note:AnyNote {id: row.id})
SET note:Note, note += {path: row.id, date: $moment, day: date($moment), names: [row.id]}
CREATE (note)-[:HAS_LAYER]->(layer:Layer {id: row.id, note_id: row.id, words: row.words, valid_from: $moment})
CREATE (note)-[:HAS_CHUNK]->(chunk:Chunk {note_id: row.id, words: row.words, valid_from: $moment, valid_to: $moment})
CREATE (note)-[edge:FOLLOWS {valid_from: $moment}]->(note)
CALL db.create.setNodeVectorProperty(chunk, 'embedding', row.vector)
CREATE (note)-[past:$('PAST_' + type(edge))]->(note)
SET past = properties(edge)
DELETE edge
