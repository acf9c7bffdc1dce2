// Answers once the database is open.
RETURN 1 AS up
