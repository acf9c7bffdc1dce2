// The groups of one kind, the largest first, with the days of their first and last notes.
// $prefix: the kind and a colon
// $ids: null, or the only notes that count
// $moment: a datetime
MATCH (group:Group) WHERE group.key STARTS WITH $prefix
MATCH (group)<-[r WHERE r.valid_from <= $moment < r.valid_to]-(note) WHERE $ids IS NULL OR note.id IN $ids
MATCH (note)-[:HAS_LAYER]->(layer WHERE layer.valid_to > $moment AND layer.valid_from <= $moment)
RETURN group.slug AS slug, group.name AS name, count(*) AS notes, min(layer.day) AS first, max(layer.day) AS last
ORDER BY notes DESC, slug
