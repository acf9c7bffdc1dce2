// A note, the notes within three causal links of it, and those that it links to or that link to it.
// $path: the note's path
MATCH (note:Note {path: $path})
CALL (note) {
  MATCH p = (note)-[:FOLLOWS|LIKELY_FOLLOWS]->{0,3}(:Note) RETURN p LIMIT 50
  UNION ALL MATCH p = (note)<-[:FOLLOWS|LIKELY_FOLLOWS]-{1,3}(:Note) RETURN p LIMIT 50
  UNION ALL MATCH p = (note)-[:LINKS_TO|SUMMARIZES]-(:Note) RETURN p LIMIT 20
}
RETURN p
