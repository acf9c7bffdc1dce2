// The text of some layers: the one query that returns it. A deletion or a stub has none, and gives no row.
// $ids: the layers
// $characters: null, or the most to return of each header and of each body
UNWIND $ids AS id
MATCH (layer:Layer {id: id}) WHERE layer.body IS NOT NULL
RETURN id, left(layer.header, coalesce($characters, 1000000000)) AS header,
  left(layer.body, coalesce($characters, 1000000000)) AS body
