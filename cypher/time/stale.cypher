// Each direct cause or summarized note that has moved since the text of the note resting on it was recorded.
// $ids: null, or the only notes to look at
// $moment: a datetime
MATCH (note)-[r:FOLLOWS|PAST_FOLLOWS|SUMMARIZES|PAST_SUMMARIZES WHERE r.valid_from <= $moment]->(cause)
WHERE note <> cause AND ($ids IS NULL OR note.id IN $ids)
WITH note, collect(r) AS edges
MATCH (note)-[:HAS_LAYER]->(layer WHERE layer.valid_to > $moment AND layer.valid_from <= $moment)
UNWIND [r IN edges WHERE r.valid_to > layer.text_since] AS r
WITH note, layer, endNode(r) AS cause, max(r.valid_to) > $moment AS holds,
  coll.max([min(r.valid_from), layer.text_since]) AS written
// A note that supersedes its cause does not rest on it.
WHERE NOT EXISTS { (note)-[s:SUPERSEDES|PAST_SUPERSEDES WHERE s.valid_to > layer.text_since AND s.valid_from <= $moment]->(cause) }
CALL (cause) {
  MATCH (cause)-[:HAS_LAYER]->(past WHERE past.valid_from <= $moment AND past.valid_from < past.valid_to)
  WITH past ORDER BY past.number DESC
  RETURN collect(past) AS layers
}
WITH layer, cause, holds, written, layers[0] AS now,
  coalesce([past IN layers WHERE past.valid_from <= written][0], layers[-1]) AS then
WITH layer, then, now, CASE
  WHEN now.valid_to <= $moment THEN 'deleted'
  WHEN NOT holds THEN null
  WHEN EXISTS { (cause)<-[s:SUPERSEDES|PAST_SUPERSEDES WHERE written < s.valid_from <= $moment < s.valid_to]-() } THEN 'superseded'
  WHEN then.digest <> now.digest THEN 'rewritten' END AS how
WHERE how IS NOT NULL
RETURN layer.id AS layer, then.id AS then, now.id AS now, how
