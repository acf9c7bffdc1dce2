// Ends edges, which gives their type the prefix PAST_.
// $rows: each [a note's id, a map from 'TYPE target' to moments], where a target is a note's id or a group's key
UNWIND $rows AS row
MATCH (note:AnyNote {id: row[0]})
WITH note, row, coll.distinct([key IN keys(row[1]) | split(key, ' ')[0]]) AS types
MATCH (note)-[edge:$any(types)]->(target)
WITH note, edge, target, datetime(row[1][type(edge) + ' ' + coalesce(target.id, target.key)]) AS at WHERE at IS NOT NULL
CALL (note, edge, target, at) {
  WHEN edge.valid_from < at THEN
    CREATE (note)-[past:$('PAST_' + type(edge))]->(target) SET past = properties(edge), past.valid_to = at
}
DELETE edge
RETURN count(*) AS written
