"""A question's view of the graph: its moment, its filters, and the note that a name means."""
