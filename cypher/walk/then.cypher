// When a note last gained a cause, else when it last appeared. The time before the record began does not count.
// $id: the note
// $moment: a datetime; nothing later counts
MATCH (note:AnyNote {id: $id})
CALL (note) {
  MATCH (note)-[r:FOLLOWS|PAST_FOLLOWS WHERE r.valid_from <= $moment]->(cause)
  // A cause that was deleted and has come back is no gain.
  WHERE NOT EXISTS {
    (note)-[lost:PAST_FOLLOWS]->(cause)-[:HAS_LAYER]->(back {change: 'added'})-[:REPLACES]->(deletion)
    WHERE back.valid_from = r.valid_from AND deletion.valid_from = lost.valid_to
  }
  RETURN r.valid_from AS at
  UNION ALL
  MATCH (note)-[:HAS_LAYER]->(layer {change: 'added'} WHERE layer.valid_from <= $moment) RETURN layer.recorded_at AS at
}
RETURN max(at) AS moment
