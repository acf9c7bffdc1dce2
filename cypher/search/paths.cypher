// Every path that a note has had, for telling a wrong path in an eval set from a miss.
MATCH (layer:Layer WHERE layer.path IS NOT NULL)
RETURN collect(DISTINCT layer.path) AS paths
