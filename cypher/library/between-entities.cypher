// What links two entities: the shortest runs of linked notes from one to the other.
// $entity: an entity's slug
// $other_entity: another's
MATCH (one:Entity {slug: $entity}), (other:Entity {slug: $other_entity})
MATCH p = ALL SHORTEST (one)<-[:MENTIONS]-(:Note)-[:FOLLOWS|LINKS_TO]-{0,6}(:Note)-[:MENTIONS]->(other)
RETURN DISTINCT [note IN nodes(p)[1..-1] | note.path] AS notes
ORDER BY notes LIMIT 25
