// What was superseded, by what, and how many days it had stood.
MATCH (new:Note)-[:SUPERSEDES]->(old)
RETURN old.path AS path, new.path AS superseded_by, new.day AS day, duration.inDays(old.day, new.day).days AS days_stood
ORDER BY day, path
