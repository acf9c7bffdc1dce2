// The net change of each note in a time, with the layer to cite: its last with text.
// $since: the start, a datetime
// $moment: the end
MATCH (layer:Layer) WHERE $since <= layer.recorded_at <= $moment
WITH layer.note_id AS note, min(layer.number) AS first, max(layer.number) AS last
MATCH (after:Layer {id: note + '-' + last})
OPTIONAL MATCH (before:Layer {id: note + '-' + (first - 1)})
WITH note, last, CASE
  WHEN before.digest IS NULL THEN CASE WHEN after.digest IS NOT NULL THEN 'added' END
  WHEN after.digest IS NULL THEN 'deleted'
  WHEN after.path <> before.path THEN 'renamed'
  WHEN after.digest <> before.digest THEN 'changed' END AS change
WHERE change IS NOT NULL
RETURN note + '-' + CASE change WHEN 'deleted' THEN last - 1 ELSE last END AS id, change
