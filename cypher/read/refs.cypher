// How notes are cited in every answer.
// $ids: layer ids, or note ids for their layers at the moment
// $moment: a datetime
UNWIND $ids AS asked
MATCH (note:AnyNote {id: split(asked, '-')[0]})
CALL (asked, note) {
  WHEN asked CONTAINS '-' THEN MATCH (layer:Layer {id: asked}) RETURN layer
  ELSE MATCH (note)-[:HAS_LAYER]->(layer WHERE layer.valid_to > $moment AND layer.valid_from <= $moment) RETURN layer
}
RETURN asked, note.id AS id, layer.path AS path, layer.title AS title, layer.date_text AS date,
  layer.project AS project, coalesce(layer.tags, []) AS tags, layer.number AS layer,
  $moment < layer.recorded_at AS assumed, layer.pruned IS NOT NULL AS pruned,
  COLLECT {
    MATCH (note)<-[r:SUPERSEDES|PAST_SUPERSEDES WHERE r.valid_from <= $moment < r.valid_to]-()
      -[:HAS_LAYER]->(newer WHERE newer.valid_from <= $moment < newer.valid_to)
    RETURN newer.path ORDER BY newer.path
  } AS superseded_by
