// Notes with no link to or from another note.
MATCH (note:Note) WHERE NOT (note)-[:FOLLOWS|SUMMARIZES|LINKS_TO]-(:Note)
RETURN note.path AS path, note.title AS title, note.day AS day
ORDER BY path
