"""What analysts use: their own Cypher, the library of ready-made queries, and the data behind pictures."""
