// The direct causes of a note, likely ones too, each with its basis and the sentence that it rests on.
// $note: a note's path
MATCH (:Note {path: $note})-[r:FOLLOWS|LIKELY_FOLLOWS]->(cause)
RETURN cause.path AS path, r.basis AS basis, r.confidence AS confidence, r.evidence AS evidence
ORDER BY confidence DESC, path
