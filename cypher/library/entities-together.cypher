// The pairs of entities that share the most notes.
MATCH (one:Entity)<-[:MENTIONS]-(note:Note)-[:MENTIONS]->(other:Entity WHERE one.slug < other.slug)
RETURN one.slug AS entity, other.slug AS other_entity, count(note) AS notes, min(note.day) AS first, max(note.day) AS last
ORDER BY notes DESC, entity, other_entity LIMIT 25
