// Drops one of the search indexes.
// $name: the index
DROP INDEX $name IF EXISTS
