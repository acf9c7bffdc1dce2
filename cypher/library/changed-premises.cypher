// Notes that still hold, though a direct cause was rewritten after their own text last changed.
MATCH (own)<-[:CURRENT]-(note:Note)-[:FOLLOWS]->(cause)-[:CURRENT]->(new)
WHERE NOT (note)<-[:SUPERSEDES]-()
MATCH (cause)-[:HAS_LAYER]->(old WHERE old.valid_from <= own.text_since < old.valid_to)
WHERE old.body <> new.body
RETURN note.path AS path, cause.path AS premise, date(own.text_since) AS written, date(new.text_since) AS premise_changed
ORDER BY written, path, premise
