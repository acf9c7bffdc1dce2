// For some sentences, the chunks of their notes that may hold them, oldest first, up to the first that surely does.
// $sentences: each {note, words: the sentence folded, probe: some of those words, least: how many a chunk needs}
// $moment: a datetime
UNWIND range(0, size($sentences) - 1) AS index
WITH index, $sentences[index] AS it
MATCH (note:AnyNote {id: it.note})
MATCH (first:Layer {id: it.note + '-1'})
WITH index, it, note, first, COLLECT {
  MATCH (note)-[:HAS_CHUNK|PAST_HAS_CHUNK]->(chunk WHERE chunk.valid_from <= $moment)
  WITH chunk, chunk.words AS words WHERE size([word IN it.probe WHERE words CONTAINS word]) >= it.least
  RETURN {chunk: chunk, sure: words CONTAINS it.words} ORDER BY chunk.valid_from
} AS alike
WITH index, it, first, alike, [found IN alike WHERE found.sure | found.chunk.valid_from][0] AS surely
RETURN index, toString(surely) AS surely, toString(first.valid_from) AS start,
  [found IN alike WHERE surely IS NULL OR found.chunk.valid_from < surely
    | [toString(found.chunk.valid_from), found.chunk.text]][..40] AS before,
  // It was moved, if another note lost it at that moment.
  COLLECT {
    MATCH (other:Layer {valid_to: surely}) WHERE other.note_id <> it.note WITH other LIMIT 30
    MATCH (next:Layer {id: other.note_id + '-' + (other.number + 1)})
    WHERE other.words CONTAINS it.words AND NOT coalesce(next.words, '') CONTAINS it.words
    RETURN other.id LIMIT 1
  }[0] AS moved_from
