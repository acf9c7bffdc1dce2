// The five notes nearest in meaning to a phrase, each with its direct causes.
// $phrase: the embedding of a phrase
MATCH (vault:Vault)
WITH vault.moment AS now
MATCH (chunk:Chunk)
  SEARCH chunk IN (VECTOR INDEX chunk_vectors FOR $phrase WHERE chunk.valid_to > now LIMIT 100) SCORE AS score
MATCH (note:Note {id: chunk.note_id})
WITH note, max(score) AS score ORDER BY score DESC, note.path LIMIT 5
RETURN note.path AS path, round(2 * score - 1, 2) AS cosine,
  COLLECT { MATCH (note)-[:FOLLOWS]->(cause) RETURN cause.path ORDER BY cause.path } AS causes
