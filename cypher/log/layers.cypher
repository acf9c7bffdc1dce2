// Every layer, without its text.
MATCH (layer:Layer)
RETURN layer.id AS id, layer.note_id AS note, layer.recorded_at AS at, layer.path AS path
