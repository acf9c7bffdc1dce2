// The keyword index over whole layers. It does not stem, so it favours the very words of a query, and finds phrases.
CREATE FULLTEXT INDEX layer_words IF NOT EXISTS FOR (layer:Layer) ON EACH [layer.words, layer.note_id]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}}
