"""From the log to the graph, with no input or output: entries go in, batches of rows come out."""
