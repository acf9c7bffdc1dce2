// The notes nearest to some words by BM25, best first, each as [note, path, title, date, score].
// $lucene: the words, in Lucene's syntax
// $depth: how many notes
// $moment: a datetime
CALL db.index.fulltext.queryNodes('layer_words', $lucene) YIELD node, score
WHERE node.valid_to > $moment AND node.valid_from <= $moment
WITH node, score LIMIT $depth
RETURN collect([node.note_id, node.path, node.title, node.date.epochSeconds, score]) AS notes
