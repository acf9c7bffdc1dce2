// Where a note's story begins: those of its causes that follow nothing.
// $note: a note's path
MATCH p = (:Note {path: $note})-[:FOLLOWS]->+(root)
WITH root, min(length(p)) AS depth WHERE NOT (root)-[:FOLLOWS]->()
RETURN root.path AS path, root.title AS title, root.day AS day, depth
ORDER BY day, path
