// Notes that still hold, though they follow a note that was superseded.
MATCH (note:Note)-[r:FOLLOWS]->(old)<-[:SUPERSEDES]-(new)
WHERE NOT (note)<-[:SUPERSEDES]-() AND NOT (note)-[:SUPERSEDES]->(old)
RETURN note.path AS path, old.path AS follows, new.path AS superseded_by, r.basis AS basis, r.evidence AS evidence
ORDER BY path, follows, superseded_by
