"""Asking: the connection, the local server, the schema, the embedder, and the questions."""
