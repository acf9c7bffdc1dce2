"""The graph and the journal as one store: the writer, the embedder, and keeping the two in step."""
