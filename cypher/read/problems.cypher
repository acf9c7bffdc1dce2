// What is wrong in today's notes, and the declared causes among which to look for cycles.
RETURN COLLECT { MATCH (note:Note) WHERE note.problems IS NOT NULL RETURN [note.path, note.problems] } AS problems,
  COLLECT { MATCH (effect)-[:FOLLOWS {basis: 'declared'}]->(cause) WHERE effect:Note RETURN [effect.path, cause.path] } AS follows
