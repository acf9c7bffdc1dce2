// The text of some chunks.
// $chunks: each as [element id, note]; Neo4j gives an erased node's id to a new one, so the note is checked
// $moment: a datetime
UNWIND $chunks AS asked
MATCH (chunk:Chunk) WHERE elementId(chunk) = asked[0] AND chunk.note_id = asked[1] AND chunk.valid_from <= $moment
RETURN collect([asked[0], chunk.title, chunk.heading, chunk.text, chunk.sections, toString(chunk.day)]) AS chunks
