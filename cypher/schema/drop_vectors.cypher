// Drops the vector index, whose size is that of one model.
DROP INDEX chunk_vectors IF EXISTS
