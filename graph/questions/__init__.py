"""The questions, one module a theme. Each takes a `Reading`, so each can be asked of the past."""
