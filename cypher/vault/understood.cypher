// How many of today's notes have a date of their own, a link to or from another, and a cause.
// $links: the edge types of links and of causes
// $causes: those of causes
MATCH (note:Note)
RETURN count(CASE WHEN note.date_source <> 'recorded' THEN note.day END) AS dated,
  count(CASE WHEN EXISTS { (note)-[:$any($links)]-() } THEN 1 END) AS linked,
  count(CASE WHEN EXISTS { (note)-[:$any($causes)]->() } THEN 1 END) AS with_causes
