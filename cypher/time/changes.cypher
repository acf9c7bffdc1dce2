// The net change of each note in a time, by path: how many, and the first few, each as
// [layer to cite, change, last layer, time, old path, whether only its formatting changed].
// A deleted note is cited by its last layer with text.
// $since: the start, a datetime
// $moment: the end
// $limit: null, or how many to return
MATCH (layer:Layer) WHERE $since <= layer.recorded_at <= $moment
WITH layer.note_id AS note, min(layer.number) AS first, max([layer.number, layer])[1] AS after
CALL (note, first) {
  WHEN first > 1 THEN MATCH (before:Layer {id: note + '-' + (first - 1)}) RETURN before
  ELSE RETURN null AS before
}
WITH note, before, after, CASE
  WHEN before.digest IS NULL THEN CASE WHEN after.digest IS NOT NULL THEN 'added' END
  WHEN after.digest IS NULL THEN 'deleted'
  WHEN after.path <> before.path THEN 'renamed'
  WHEN after.digest <> before.digest THEN 'changed' END AS change
WHERE change IS NOT NULL
ORDER BY after.path
WITH collect({note: note, before: before, after: after, change: change}) AS net
RETURN size(net) AS total, [it IN net[..coalesce($limit, size(net))] | [
  it.note + '-' + (it.after.number - CASE it.change WHEN 'deleted' THEN 1 ELSE 0 END), it.change,
  it.after.id, toString(it.after.recorded_at), CASE it.change WHEN 'renamed' THEN it.before.path END,
  coalesce(it.change = 'changed' AND it.before.unformatted = it.after.unformatted, false)
]] AS changes
