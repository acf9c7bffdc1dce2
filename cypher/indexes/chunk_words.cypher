// The keyword index over chunks.
CREATE FULLTEXT INDEX chunk_words IF NOT EXISTS FOR (chunk:Chunk) ON EACH [chunk.words, chunk.note_id]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}}
