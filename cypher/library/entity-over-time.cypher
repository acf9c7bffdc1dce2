// How many notes are about an entity in each month, and which.
// $entity: an entity's slug
MATCH (:Entity {slug: $entity})<-[:MENTIONS]-(note:Note WHERE note.day IS NOT NULL)
WITH note ORDER BY note.date, note.path
RETURN left(toString(note.day), 7) AS month, count(note) AS notes, collect(note.title) AS titles
ORDER BY month
