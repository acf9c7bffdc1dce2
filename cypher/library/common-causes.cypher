// The causes that two notes share, nearest first.
// $note: a note's path
// $other_note: another's
MATCH p = (:Note {path: $note})-[:FOLLOWS]->+(cause)
WITH cause, min(length(p)) AS depth
WITH collect({cause: cause, depth: depth}) AS firsts
MATCH p = (:Note {path: $other_note})-[:FOLLOWS]->+(cause)
WITH firsts, cause, min(length(p)) AS other_depth
UNWIND [first IN firsts WHERE first.cause = cause | first.depth] AS depth
RETURN cause.path AS path, cause.title AS title, depth, other_depth
ORDER BY depth + other_depth, path
