// The vector index. Searches filter inside it by the properties after WITH.
// $dimensions: the size of the model's vectors
CREATE VECTOR INDEX chunk_vectors IF NOT EXISTS FOR (chunk:Chunk) ON chunk.embedding
WITH [chunk.valid_from, chunk.valid_to, chunk.note_id]
OPTIONS {indexConfig: {`vector.dimensions`: $dimensions, `vector.quantization.type`: 'scalar'}}
