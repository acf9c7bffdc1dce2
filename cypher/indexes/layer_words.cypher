// The keyword index over whole layers.
CREATE FULLTEXT INDEX layer_words IF NOT EXISTS FOR (layer:Layer) ON EACH [layer.words, layer.note_id]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}}
