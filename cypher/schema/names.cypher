// The names of all indexes, and apart from them those of the indexes that serve a constraint.
SHOW INDEXES YIELD name, owningConstraint
RETURN collect(name) AS indexes, collect(owningConstraint) AS constraints
