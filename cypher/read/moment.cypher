// The moment of a layer or of a commit. Two rows mean that the name is ambiguous.
// $name: a layer's id, or the start of a commit's
MATCH (layer:Layer {id: $name}) RETURN layer.recorded_at AS moment
UNION ALL
MATCH (commit:Commit) WHERE commit.sha STARTS WITH $name RETURN commit.moment AS moment LIMIT 2
