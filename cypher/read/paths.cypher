// The paths of all notes at a moment.
// $moment: a datetime
MATCH (layer:Layer) WHERE layer.valid_from <= $moment < layer.valid_to
RETURN collect(layer.path) AS paths
