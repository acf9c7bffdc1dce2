// For some sentences, the chunks of their notes that may hold them, oldest first, up to the first that surely does.
// $sentences: each {layer, words: the sentence folded, probe: some of those words, least: how many a chunk needs}
// $moment: a datetime
UNWIND range(0, size($sentences) - 1) AS index
WITH index, $sentences[index] AS it
MATCH (layer:Layer {id: it.layer})
MATCH (note:AnyNote {id: layer.note_id})
MATCH (first:Layer {id: note.id + '-1'})
WITH index, it, layer, first, COLLECT {
  MATCH (note)-[:HAS_CHUNK|PAST_HAS_CHUNK]->(chunk WHERE chunk.valid_from <= $moment)
  WITH chunk, chunk.words AS words WHERE size([word IN it.probe WHERE words CONTAINS word]) >= it.least
  RETURN {chunk: chunk, sure: words CONTAINS it.words} ORDER BY chunk.valid_from
} AS alike
WITH index, it, layer, first, alike, [found IN alike WHERE found.sure | found.chunk.valid_from][0] AS surely
RETURN index, toString(surely) AS surely, toString(first.valid_from) AS start,
  // The date of what the note said from the first. One that is dated by its last edit had another date then.
  CASE layer.date_source WHEN 'updated' THEN first.date_text ELSE layer.date_text END AS first_date,
  [found IN alike WHERE surely IS NULL OR found.chunk.valid_from < surely
    | [toString(found.chunk.valid_from), found.chunk.text]][..40] AS before,
  // It was moved, if another note lost it at that moment.
  COLLECT {
    MATCH (other:Layer {valid_to: surely}) WHERE other.note_id <> layer.note_id WITH other LIMIT 30
    MATCH (next:Layer {id: other.note_id + '-' + (other.number + 1)})
    WHERE other.words CONTAINS it.words AND NOT coalesce(next.words, '') CONTAINS it.words
    RETURN other.id LIMIT 1
  }[0] AS moved_from
