// What stands in place of some notes: the ends of their chains of successors, each as [note, successor's layer].
// $ids: the notes
// $moment: a datetime
MATCH (old:AnyNote) WHERE old.id IN $ids
MATCH (old)<-[r:SUPERSEDES|PAST_SUPERSEDES WHERE r.valid_from <= $moment < r.valid_to]-+(newer)
WITH DISTINCT old, newer
WHERE NOT EXISTS { (newer)<-[s:SUPERSEDES|PAST_SUPERSEDES WHERE s.valid_from <= $moment < s.valid_to]-() }
MATCH (newer)-[:HAS_LAYER]->(layer WHERE layer.valid_to > $moment AND layer.valid_from <= $moment)
ORDER BY layer.path
RETURN collect([old.id, layer.id]) AS pairs
