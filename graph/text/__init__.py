"""Pure functions on text, shared by reading notes and asking about them."""
