// What to embed, for those of some chunks that still wait, each as [element id, key, title, heading, text].
// $ids: their element ids
UNWIND $ids AS id
MATCH (chunk:Unembedded) WHERE elementId(chunk) = id
RETURN collect([id, chunk.key, chunk.title, chunk.heading, chunk.text]) AS chunks
