// The layers dated in some months, each as [id, day].
// $months: numbers from 1 to 12
// $years: the years, or null for any
// $notes: the ids of the notes in scope, or null for all
// $layers: null, or the only layers that count
// $moment: a datetime; nothing later is seen
// $floor: what ended by then is left out; the moment itself, except to look across all time
MATCH (layer:Layer WHERE layer.valid_to > $floor)
WHERE ($notes IS NULL OR layer.note_id IN $notes) AND ($layers IS NULL OR layer.id IN $layers)
  AND layer.day.month IN $months AND ($years IS NULL OR layer.day.year IN $years) AND layer.valid_from <= $moment
RETURN collect([layer.id, toString(layer.day)]) AS layers
