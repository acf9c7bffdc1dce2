// The commonest values of a header field at a moment.
// $key: the field's property
// $moment: a datetime
MATCH (layer:Layer) WHERE layer.valid_to > $moment AND layer[$key] IS NOT NULL AND layer.valid_from <= $moment
UNWIND layer[$key] AS value
RETURN value, count(*) AS notes ORDER BY notes DESC, value LIMIT 8
