// What is wrong in today's notes, and the causal edges among which to look for cycles.
RETURN COLLECT { MATCH (note:Note) WHERE note.problems IS NOT NULL RETURN [note.path, note.problems] } AS problems,
  COLLECT { MATCH (effect)-[:FOLLOWS]->(cause) WHERE effect:Note RETURN [effect.path, cause.path] } AS follows
