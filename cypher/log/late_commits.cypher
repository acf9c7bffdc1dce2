// The commits that came after their layers.
MATCH (layer:Layer WHERE layer.committed_at IS NOT NULL)
RETURN layer.note_id AS note, layer.commit AS commit, layer.committed_at AS at, layer.reason AS reason, layer.author AS author
ORDER BY layer.path
