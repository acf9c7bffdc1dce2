// What to embed, for those of some chunks that still wait.
// $ids: their element ids
UNWIND $ids AS id
MATCH (chunk:Unembedded) WHERE elementId(chunk) = id
RETURN id, chunk.key AS key, chunk.title AS title, chunk.heading AS heading, chunk.text AS text
