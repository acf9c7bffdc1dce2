// Everything that led to a note by declared and stated causes, as the vault stood at a moment.
// $note: a note's path
// $moment: a time
WITH datetime($moment) AS moment
MATCH (note:Note {path: $note})
MATCH p = (note)-[r:FOLLOWS|PAST_FOLLOWS WHERE r.valid_from <= moment < r.valid_to]->+(cause)
WITH moment, note, cause, min(length(p)) AS depth WHERE cause <> note
MATCH (cause)-[:HAS_LAYER]->(layer WHERE layer.valid_from <= moment < layer.valid_to)
RETURN layer.path AS path, layer.title AS title, layer.day AS day, depth
ORDER BY depth, path
