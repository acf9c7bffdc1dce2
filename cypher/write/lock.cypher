// Keeps other machines' writers waiting for as long as this transaction stays open. It is never committed.
MERGE (lock:Lock {key: 1})
SET lock.held = true
