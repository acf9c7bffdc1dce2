// The links among some notes, and those that supersede them, whenever they held up to a moment.
// $ids: the notes
// $types: the edge types to look for among them
// $refused: the bases that do not count
// $moment: a datetime
UNWIND $ids AS cause
MATCH (:AnyNote {id: cause})<-[r WHERE r.valid_from <= $moment]-(effect:AnyNote)
WHERE type(r) IN ['SUPERSEDES', 'PAST_SUPERSEDES'] OR (type(r) IN $types AND effect.id IN $ids AND NOT coalesce(r.basis, '') IN $refused)
RETURN cause, effect.id AS effect, replace(type(r), 'PAST_', '') AS type,
  r.basis AS basis, r.evidence AS evidence, coalesce(r.evidence_in = 'cause', false) AS in_cause,
  r.valid_from AS valid_from, r.valid_to AS valid_to
ORDER BY valid_from, cause, effect, type
