// Notes that still hold, though a direct cause was rewritten after they first said what they say now.
MATCH (own)<-[:CURRENT]-(note:Note)-[r:FOLLOWS]->(cause)-[:CURRENT]->(new)
WHERE NOT (note)<-[:SUPERSEDES]-()
MATCH (note)-[:HAS_LAYER]->(same WHERE same.substance = own.substance)
WITH note, r, cause, new, min(same.recorded_at) AS written
MATCH (cause)-[:HAS_LAYER]->(old WHERE old.valid_from <= written < old.valid_to)
WHERE old.body <> new.body AND old.substance <> new.substance
RETURN note.path AS path, cause.path AS premise, date(written) AS written, date(new.text_since) AS premise_changed,
  r.basis AS basis, r.evidence AS evidence
ORDER BY written, path, premise
