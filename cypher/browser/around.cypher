// A note, marked by its current layer, with the dozen notes nearest to it by cause, effect or link.
// $path: the note's path
MATCH marked = (note:Note {path: $path})-[:CURRENT]->()
CALL (note) {
  MATCH p = (note)-[r:FOLLOWS|LIKELY_FOLLOWS]->(other) RETURN p, 1 AS rank ORDER BY type(r), other.date LIMIT 6
  UNION ALL MATCH p = (note)<-[r:FOLLOWS|LIKELY_FOLLOWS]-(other) RETURN p, 1 AS rank ORDER BY type(r), other.date LIMIT 6
  UNION ALL MATCH p = (note)-[:FOLLOWS|LIKELY_FOLLOWS]->{2}() RETURN p, 2 AS rank LIMIT 6
  UNION ALL MATCH p = (note)<-[:FOLLOWS|LIKELY_FOLLOWS]-{2}() RETURN p, 2 AS rank LIMIT 6
  UNION ALL MATCH p = (note)-[:LINKS_TO|SUMMARIZES]-(other)
    WHERE NOT (note)-[:FOLLOWS|LIKELY_FOLLOWS]-(other) RETURN p, 3 AS rank LIMIT 6
  UNION ALL RETURN null AS p, 4 AS rank
}
RETURN marked, p ORDER BY rank LIMIT 12
