// The digest of today's text of the notes at some paths.
// $paths: the paths
UNWIND $paths AS path
MATCH (:Note {path: path})-[:CURRENT]->(layer)
RETURN path, layer.digest AS digest
