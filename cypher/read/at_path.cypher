// The note that was at a path at a moment.
// $path: from the vault's root
// $moment: a datetime
MATCH (layer:Layer {path: $path})
USING INDEX layer:Layer(path)
WHERE layer.valid_from <= $moment < layer.valid_to
RETURN layer.note_id AS id
