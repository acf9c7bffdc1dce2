// The layers whose text holds some strings exactly, each as [id, note, how many of them], the fullest first.
// $needles: the strings
// $least: how many of them a layer must hold
// $property: where to look: 'words' or 'body'
// $lucene: a query that finds the candidates, or null to read every layer
// $notes: the ids of the notes in scope, or null for all
// $layers: null, or the only layers that count
// $moment: a datetime; nothing later is seen
// $floor: what ended by then is left out; the moment itself, except to look across all time
CALL () {
  WHEN $lucene IS NULL THEN MATCH (layer:Layer WHERE layer.valid_to > $floor) RETURN layer
  ELSE CALL db.index.fulltext.queryNodes('layer_words', $lucene) YIELD node RETURN node AS layer
}
WITH layer
WHERE ($notes IS NULL OR layer.note_id IN $notes) AND ($layers IS NULL OR layer.id IN $layers)
  AND layer.valid_to > $floor AND layer.valid_from <= $moment AND layer.change <> 'deleted'
WITH layer, ' ' + layer[$property] + ' ' AS text
WITH layer, size([needle IN $needles WHERE text CONTAINS needle]) AS held WHERE held >= $least
ORDER BY held DESC, layer.path, layer.number DESC
RETURN collect([layer.id, layer.note_id, held]) AS layers
