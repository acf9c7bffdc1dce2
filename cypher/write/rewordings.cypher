// Gives layers a new text, keeping their times and their reasons.
// $rows: the properties that come from the text
UNWIND $rows AS row
MATCH (layer:Layer {id: row.id})
WITH layer, row, layer {
  .valid_from, .valid_to, .recorded_at, .change, .reason, .author, .commit, .committed_at, .own_reason, .own_author
} AS kept
SET layer = row
SET layer += kept
