"""Changing: sources yield changes, the journal keeps them, replay derives the graph, the writer stores it."""
