// Ends edges, which gives their type the prefix PAST_.
// $rows: each [a note's id, a map from 'TYPE target' to moments], where a target is a note's id or a group's key
UNWIND $rows AS row
MATCH (note:AnyNote {id: row[0]})
  -[edge:FOLLOWS|SUPERSEDES|SUMMARIZES|LINKS_TO|AWAITS|MENTIONS|IN_EPISODE|IN_CHAIN|IN_PROJECT|HAS_TAG]->(target)
WITH note, edge, target, datetime(row[1][type(edge) + ' ' + coalesce(target.id, target.key)]) AS at WHERE at IS NOT NULL
CREATE (note)-[:$('PAST_' + type(edge)) {valid_from: edge.valid_from, valid_to: at}]->(target)
DELETE edge
RETURN count(*) AS written
