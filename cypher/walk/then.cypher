// When a note first had the last of the causes that its text now gives, else when it first appeared.
// $id: the note
// $types: the edge types of causes
// $refused: the bases that do not count
// $moment: a datetime; nothing later counts
MATCH (note:AnyNote {id: $id})-[:HAS_LAYER]->(layer WHERE layer.valid_to > $moment AND layer.valid_from <= $moment)
WITH note, COLLECT {
  MATCH (note)-[:HAS_LAYER]->(same WHERE same.valid_from <= $moment AND same.substance = layer.substance) RETURN same
} AS alike
CALL (note, alike) {
  MATCH (note)-[r WHERE type(r) IN $types AND r.valid_from <= $moment AND NOT r.basis IN $refused]->(cause)
  WITH cause, min(r.valid_from) AS at,
    max(any(same IN alike WHERE r.valid_to > same.valid_from AND r.valid_from < same.valid_to)) AS given
  WHERE given RETURN at
  UNION ALL
  MATCH (note)-[:HAS_LAYER]->(first {number: 1}) RETURN first.recorded_at AS at
}
RETURN max(at) AS moment
