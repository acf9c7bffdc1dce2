// Notes that are close in meaning to a note, but have no link with it.
// $note: a note's path
MATCH (vault:Vault), (note:Note {path: $note})-[:HAS_CHUNK]->(own WHERE own.embedding IS NOT NULL)
WITH note, own.embedding AS vector, vault.moment AS now
MATCH (chunk:Chunk)
  SEARCH chunk IN (VECTOR INDEX chunk_vectors FOR vector WHERE chunk.valid_to > now LIMIT 100) SCORE AS score
MATCH (other:Note {id: chunk.note_id})
WITH note, other, max(score) AS score
WHERE other <> note AND NOT (note)-[:FOLLOWS|SUMMARIZES|LINKS_TO]-(other)
RETURN other.path AS path, other.title AS title, round(2 * score - 1, 2) AS cosine
ORDER BY score DESC, path LIMIT 10
