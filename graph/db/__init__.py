"""Talking to Neo4j: its address, the connection, and reading stored values."""
