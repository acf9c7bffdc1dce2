// Why and by whom some layers were made, as far as that was known at a moment: a commit may come after its layer.
// $ids: the layers
// $moment: a datetime
UNWIND $ids AS id
MATCH (layer:Layer {id: id})
RETURN collect([id, CASE
  WHEN layer.committed_at > $moment THEN {reason: layer.own_reason, author: layer.own_author, commit: null}
  ELSE layer {.reason, .author, .commit} END]) AS attributions
