// How notes are cited in every answer, each as [the id asked for, its fields].
// `resting` are those of the notes that have ever had a stated cause or summarized another, and so might be stale.
// $ids: layer ids, or note ids for their layers at the moment
// $moment: a datetime
UNWIND $ids AS asked
MATCH (note:AnyNote {id: split(asked, '-')[0]})
CALL (asked, note) {
  WHEN asked CONTAINS '-' THEN MATCH (layer:Layer {id: asked}) RETURN layer
  ELSE MATCH (note)-[:HAS_LAYER]->(layer WHERE layer.valid_to > $moment AND layer.valid_from <= $moment) RETURN layer
}
WITH asked, note, layer, COLLECT {
  MATCH (note)<-[r:SUPERSEDES|PAST_SUPERSEDES WHERE r.valid_from <= $moment < r.valid_to]-()
    -[:HAS_LAYER]->(newer WHERE newer.valid_from <= $moment < newer.valid_to)
  RETURN newer.path ORDER BY newer.path
} AS superseded_by
RETURN collect([asked, layer {
  id: note.id, .path, .title, date: layer.date_text, .project, tags: coalesce(layer.tags, []), layer: layer.number,
  assumed: $moment < layer.recorded_at, pruned: layer.pruned IS NOT NULL, superseded_by
}]) AS refs,
  collect(CASE WHEN EXISTS { (note)-[:FOLLOWS|PAST_FOLLOWS|SUMMARIZES|PAST_SUMMARIZES]->() } THEN note.id END) AS resting
