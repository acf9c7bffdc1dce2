// A note's direct causes at a moment and today: which were added, dropped or rewritten.
// $note: a note's path
// $moment: a time
WITH datetime($moment) AS moment
MATCH (:Note {path: $note})-[r:FOLLOWS|PAST_FOLLOWS]->(cause)
WITH moment, cause, max(r.valid_from <= moment < r.valid_to) AS held_then, max(type(r) = 'FOLLOWS') AS holds_now,
  max(CASE WHEN r.valid_from <= moment < r.valid_to OR type(r) = 'FOLLOWS' THEN [r.valid_to, r.basis, r.evidence] END) AS last
WHERE held_then OR holds_now
OPTIONAL MATCH (cause)-[:HAS_LAYER]->(old WHERE old.valid_from <= moment < old.valid_to)
OPTIONAL MATCH (cause)-[:CURRENT]->(new)
RETURN cause.path AS path,
  CASE
    WHEN NOT held_then THEN 'added'
    WHEN NOT holds_now THEN 'dropped'
    WHEN old.body <> new.body THEN 'rewritten'
    WHEN old.header <> new.header THEN 'header edited'
    ELSE 'the same'
  END AS since_then,
  old.number AS layer_then, new.number AS layer_now, last[1] AS basis, last[2] AS evidence
ORDER BY path
