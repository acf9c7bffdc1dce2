// The notes that the most others rest on, directly or not.
MATCH (note:Note) WHERE (note)<-[:FOLLOWS]-()
CALL (note) {
  MATCH (note)<-[:FOLLOWS]-+(effect)
  WITH DISTINCT effect WHERE effect <> note
  RETURN count(effect) AS in_all
}
RETURN note.path AS path, note.title AS title, COUNT { (note)<-[:FOLLOWS]-() } AS directly, in_all
ORDER BY in_all DESC, path LIMIT 25
