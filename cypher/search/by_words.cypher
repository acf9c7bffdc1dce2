// The best chunks and the best layers by BM25, each as [id, note, score, the day of a dated section in it].
// A chunk also says if it lacks a vector, and how many of the very words it has: the indexes know only stems.
// The indexes have no filter for time, so their streams are filtered before the cut.
// $lucene: the query, in Lucene's syntax
// $words: the words to count, each between spaces
// $notes: the ids of the notes in scope, or null for all
// $layers: null, or the only layers that count
// $moment: a datetime; nothing later is seen
// $floor: what ended by then is left out; the moment itself, except to look across all time
// $depth: how many chunks; there are half as many layers
RETURN COLLECT {
  CALL db.index.fulltext.queryNodes('chunk_words', $lucene) YIELD node, score
  WHERE score > 0 AND ($notes IS NULL OR node.note_id IN $notes)
    AND node.valid_to > $floor AND node.valid_from <= $moment
  WITH node, score LIMIT $depth
  WITH node, score, ' ' + node.words + ' ' AS text
  RETURN [elementId(node), node.note_id, score, toString(node.day), node:Unembedded,
    size([word IN $words WHERE text CONTAINS word])]
} AS chunks, COLLECT {
  CALL db.index.fulltext.queryNodes('layer_words', $lucene) YIELD node, score
  WHERE score > 0 AND ($notes IS NULL OR node.note_id IN $notes) AND ($layers IS NULL OR node.id IN $layers)
    AND node.valid_to > $floor AND node.valid_from <= $moment AND node.change <> 'deleted'
  RETURN [node.id, node.note_id, score, toString(node.section_days[0])] LIMIT $depth / 2
} AS layers
