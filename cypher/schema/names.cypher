// The names of all indexes, those of constraints included.
SHOW INDEXES YIELD name
RETURN collect(name) AS names
