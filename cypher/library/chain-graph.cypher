// A chain's notes and the causal links among them, for Browser to draw.
// $chain: a chain's slug
MATCH (chain:Chain {slug: $chain})<-[:IN_CHAIN]-(note:Note)
OPTIONAL MATCH (note)-[link:FOLLOWS]->(cause)-[:IN_CHAIN]->(chain)
RETURN note, link, cause
ORDER BY note.date, note.path, cause.path
