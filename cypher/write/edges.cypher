// Adds edges from notes to notes and to groups.
// $rows: each {type, source, target, valid_from, valid_to}, where a target is a note's id or a group's key
UNWIND $rows AS row
MATCH (note:AnyNote {id: row.source})
CALL (row) {
  WHEN row.target CONTAINS ':' THEN MATCH (target:Group {key: row.target}) RETURN target
  ELSE MATCH (target:AnyNote {id: row.target}) RETURN target
}
CREATE (note)-[:$(CASE row.valid_to.year WHEN 9999 THEN '' ELSE 'PAST_' END + row.type) {
  valid_from: row.valid_from, valid_to: row.valid_to
}]->(target)
