// The layers at which some notes' passages with certain words began or ended, in order.
// $notes: each [a note's id, probes, more layer numbers]; a probe is [words, how many of them a passage needs]
// $moment: a datetime
UNWIND $notes AS asked
MATCH (note:AnyNote {id: asked[0]})
WITH asked, note, COLLECT {
  MATCH (note)-[:HAS_CHUNK|PAST_HAS_CHUNK]->(chunk WHERE chunk.valid_from <= $moment)
  WITH chunk, chunk.words AS words
  WHERE any(probe IN asked[1] WHERE size([word IN probe[0] WHERE words CONTAINS word]) >= probe[1])
  UNWIND [chunk.valid_from, chunk.valid_to] AS moment
  RETURN DISTINCT moment
} AS moments
MATCH (note)-[:HAS_LAYER]->(layer WHERE layer.valid_from <= $moment)
WHERE (layer.valid_from IN moments OR layer.number IN asked[2]) AND layer.pruned IS NULL
WITH layer ORDER BY layer.note_id, layer.number
RETURN collect(layer {
  note: layer.note_id, .number, .path, .title, at: toString(layer.recorded_at), dated: layer.section_days IS NOT NULL,
  date: layer.date_text
}) AS layers
