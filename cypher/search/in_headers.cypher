// The layers, up to a moment, whose header and first words match a pattern. No index holds a header's keys.
// $pattern: a regular expression
// $moment: a datetime
MATCH (layer:Layer) WHERE layer.valid_from <= $moment AND layer.header <> ''
  AND layer.header + left(layer.body, 200) =~ $pattern
RETURN collect(layer.id) AS ids
