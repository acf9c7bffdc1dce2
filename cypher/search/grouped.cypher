// The layers that are in a project or an episode, each as [id, slugs].
// $property: 'project' or 'episodes'
// $notes: the ids of the notes in scope, or null for all
// $layers: null, or the only layers that count
// $moment: a datetime; nothing later is seen
// $floor: what ended by then is left out; the moment itself, except to look across all time
MATCH (layer:Layer WHERE layer.valid_to > $floor)
WHERE ($notes IS NULL OR layer.note_id IN $notes) AND ($layers IS NULL OR layer.id IN $layers)
  AND layer.valid_from <= $moment AND layer.change <> 'deleted'
WITH layer, [] + layer[$property] AS slugs WHERE size(slugs) > 0
RETURN collect([layer.id, slugs]) AS layers
