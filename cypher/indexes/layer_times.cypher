// Finds the layers of a past moment without reading the later ones.
CREATE INDEX layer_times IF NOT EXISTS FOR (layer:Layer) ON (layer.valid_to, layer.valid_from)
