// Each direct cause or summarized note of some notes, and how it has moved since the note first said what it says now.
// Layers with the same `substance` say the same, so a new tag, a new format or an absence changes nothing here.
// $ids: null, or the only notes to look at
// $types: the edge types that a note rests on
// $refused: the bases that do not count
// $moment: a datetime
CALL () {
  WHEN $ids IS NULL THEN MATCH ()-[r:$any($types)]->() RETURN r
  ELSE MATCH (note:AnyNote WHERE note.id IN $ids)-[r WHERE type(r) IN $types]->() RETURN r
}
WITH r, startNode(r) AS note
WHERE r.valid_from <= $moment AND note <> endNode(r) AND NOT coalesce(r.basis, '') IN $refused
WITH note, collect(r) AS edges
WITH note, edges, COLLECT { MATCH (note)-[:HAS_LAYER]->(layer WHERE layer.valid_from <= $moment) RETURN layer } AS layers
UNWIND [layer IN layers WHERE layer.valid_to > $moment] AS layer
UNWIND [same IN layers WHERE same.substance = layer.substance] AS same
UNWIND [r IN edges WHERE r.valid_to > same.valid_from AND r.valid_from < same.valid_to] AS r
WITH note, layer, endNode(r) AS cause, max(r.valid_to) > $moment AS holds,
  min(coll.max([r.valid_from, same.recorded_at])) AS written,
  max([r.basis IS NOT NULL, r.valid_to, coalesce(r.basis, 'declared'), r.evidence, r.evidence_in]) AS latest
WITH cause, collect({note: note, layer: layer, holds: holds, written: written, latest: latest})
  AS resting

// Each cause is read once, however many notes rest on it.
WITH cause, resting, COLLECT {
  MATCH (cause)-[:HAS_LAYER]->(layer WHERE layer.valid_from <= $moment AND layer.valid_from < layer.valid_to)
  RETURN [layer, layer.valid_from, layer.valid_to] ORDER BY layer.valid_from DESC
} AS lives
WHERE size(lives) > 0
WITH cause, resting, lives, lives[0][0] AS now, lives[0][2] <= $moment AS deleted, COLLECT {
  MATCH (cause)<-[s:SUPERSEDES|PAST_SUPERSEDES WHERE s.valid_from <= $moment]-(newer)
  WITH newer, min(s.valid_from) AS began, max(s.valid_to) AS ended
  RETURN {newer: newer, began: began, ended: ended}
} AS supersessions
UNWIND resting AS it
WITH it, now, deleted, supersessions, [life IN lives WHERE life[1] <= it.written < life[2] | life[0]][0] AS then
WITH it, then, now, CASE
  // A note that supersedes its cause does not rest on it.
  WHEN any(s IN supersessions WHERE s.newer = it.note AND s.ended > it.written) THEN null
  WHEN deleted THEN 'deleted'
  WHEN NOT it.holds THEN null
  WHEN any(s IN supersessions WHERE it.written < s.began AND $moment < s.ended) THEN 'superseded'
  WHEN then.digest <> now.digest AND coalesce(then.substance <> now.substance, true) THEN 'rewritten' END AS how
RETURN count(*) AS checked, collect(CASE WHEN how IS NOT NULL THEN
  {layer: it.layer.id, then: then.id, now: now.id, how: how, basis: it.latest[2], evidence: it.latest[3],
    in_cause: coalesce(it.latest[4] = 'cause', false)} END) AS moved
