// A page of layers in order, undated ones last, and how many there are in all.
// With no filter to apply, this stands in for `select`, which takes a newly started server five times as long to plan.
// $ids: the layers, or null for those current at the moment
// $moment: a datetime
// $order: 'date', 'date-asc' or 'path'
// $offset: where the page starts
// $limit: its length, or null
CALL () {
  WHEN $ids IS NULL THEN MATCH (layer:Layer WHERE layer.valid_to > $moment AND layer.valid_from <= $moment) RETURN layer
  ELSE UNWIND $ids AS id MATCH (layer:Layer {id: id}) RETURN layer
}
WITH collect(layer) AS layers
RETURN size(layers) AS total, COLLECT {
  UNWIND layers AS layer
  WITH layer, CASE WHEN $order <> 'path' THEN layer.date END AS date
  ORDER BY date IS NULL, CASE WHEN $order = 'date' THEN date END DESC, date, layer.path
  SKIP $offset LIMIT coalesce($limit, 1000000000)
  RETURN layer.id
} AS ids
