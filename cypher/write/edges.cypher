// Adds edges from notes to notes and to groups.
// $rows: each [times, a list of [a note's id, an edge type, other properties, targets]]; a target is a note's id or a group's key
UNWIND $rows AS alike
WITH alike[1] AS fans, {valid_from: datetime(alike[0].valid_from), valid_to: datetime(alike[0].valid_to)} AS times
LET tense = CASE times.valid_to.year WHEN 9999 THEN '' ELSE 'PAST_' END
UNWIND fans AS fan
MATCH (note:AnyNote {id: fan[0]})
UNWIND fan[3] AS key
CALL (key) {
  WHEN key CONTAINS ':' THEN MATCH (target:Group {key: key}) RETURN target
  ELSE MATCH (target:AnyNote {id: key}) RETURN target
}
CREATE (note)-[edge:$(tense + fan[1]) {valid_from: times.valid_from, valid_to: times.valid_to}]->(target)
SET edge += fan[2]
RETURN count(*) AS written
