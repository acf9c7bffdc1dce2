// Where each chain stops: its notes that still hold and that nothing follows yet.
MATCH (chain:Chain)<-[:IN_CHAIN]-(note:Note)
WHERE NOT (note)<-[:FOLLOWS|SUPERSEDES]-()
RETURN chain.slug AS chain, note.path AS path, note.title AS title, note.day AS day
ORDER BY chain, day, path
