// The notes that one note points to, and those that point to it, each as [id, path].
// $id: the note
// $types: the edge types that count
// $moment: a datetime
MATCH (note:AnyNote {id: $id})
CALL (note) {
  MATCH (note)-[r WHERE type(r) IN $types AND r.valid_from <= $moment < r.valid_to]-(other)
  WITH DISTINCT other, startNode(r) = note AS outward
  MATCH (other)-[:HAS_LAYER]->(layer WHERE layer.valid_to > $moment AND layer.valid_from <= $moment)
  WITH outward, [other.id, layer.path] AS pair ORDER BY pair[1]
  RETURN collect(CASE WHEN outward THEN pair END) AS links, collect(CASE WHEN NOT outward THEN pair END) AS backlinks
}
RETURN links, backlinks
