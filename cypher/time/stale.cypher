// Each direct cause or summarized note that has moved since the text of the note resting on it was recorded.
// $ids: null, or the only notes to look at
// $moment: a datetime
MATCH (note)-[r:FOLLOWS|PAST_FOLLOWS|SUMMARIZES|PAST_SUMMARIZES WHERE r.valid_from <= $moment]->(cause)
WHERE note <> cause AND ($ids IS NULL OR note.id IN $ids)
WITH note, collect(r) AS edges
MATCH (note)-[:HAS_LAYER]->(layer WHERE layer.valid_to > $moment AND layer.valid_from <= $moment)
WITH note, edges, layer, layer.text_since AS since
UNWIND [r IN edges WHERE r.valid_to > since] AS r
WITH note, layer, since, endNode(r) AS cause, max(r.valid_to) > $moment AS holds, min(r.valid_from) AS linked
WITH cause, collect({note: note, layer: layer, since: since, holds: holds, written: coll.max([linked, since])}) AS resting

// Each cause is read once, however many notes rest on it.
CALL (cause) {
  MATCH (cause)-[:HAS_LAYER]->(now WHERE now.valid_from <= $moment AND now.valid_from < now.valid_to)
  RETURN now ORDER BY now.valid_from DESC LIMIT 1
}
WITH cause, resting, now, now.valid_to <= $moment AS deleted, now.text_since AS rewritten, COLLECT {
  MATCH (cause)<-[s:SUPERSEDES|PAST_SUPERSEDES WHERE s.valid_from <= $moment]-() RETURN s
} AS supersessions
UNWIND resting AS it
WITH cause, now, it, CASE
  // A note that supersedes its cause does not rest on it.
  WHEN any(s IN supersessions WHERE startNode(s) = it.note AND s.valid_to > it.since) THEN null
  WHEN deleted THEN 'deleted'
  WHEN NOT it.holds THEN null
  WHEN any(s IN supersessions WHERE it.written < s.valid_from AND $moment < s.valid_to) THEN 'superseded'
  WHEN it.written < rewritten THEN 'rewritten' END AS how
WHERE how IS NOT NULL
OPTIONAL MATCH (cause)-[:HAS_LAYER]->(then WHERE then.valid_to > it.written AND then.valid_from <= it.written)
WITH it, then, now, how WHERE how <> 'rewritten' OR then.digest <> now.digest
RETURN it.layer.id AS layer, then.id AS then, now.id AS now, how
