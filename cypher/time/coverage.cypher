// Which layers each snapshot or summary can stand in for, the oldest summary first: the one definition of "covers".
// $summaries: null for all that are current, or layer ids
// $ids: the layers to test
// $moment: a datetime
WITH COLLECT { UNWIND $ids AS id MATCH (layer:Layer {id: id}) RETURN layer } AS layers
MATCH (summary:Layer {stands_in: true})<-[:HAS_LAYER]-(note)
USING INDEX summary:Layer(stands_in)
WHERE summary.valid_from <= $moment < summary.valid_to AND ($summaries IS NULL OR summary.id IN $summaries)
WITH layers, summary, COLLECT {
  MATCH (note)-[r:SUMMARIZES|PAST_SUMMARIZES WHERE r.valid_from <= $moment < r.valid_to]->(named) RETURN named.id
} AS named
WITH summary, [layer IN layers WHERE layer <> summary AND layer.text_since <= summary.text_since AND (
    layer.note_id IN named
    OR coalesce(summary.attr_summarizes_only, false) <> true AND (summary.project IS NULL OR summary.project = layer.project)
      AND (summary.state_snapshot AND layer.day < summary.day OR summary.range_start <= layer.day <= summary.range_end)
  ) | layer.id] AS covered
WHERE size(covered) > 0
RETURN summary.id AS id, covered ORDER BY coalesce(summary.range_end, summary.day), summary.path
