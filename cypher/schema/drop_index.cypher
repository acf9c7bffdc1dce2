// Drops an index.
// $name: the index
DROP INDEX $name IF EXISTS
