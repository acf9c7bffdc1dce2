"""The questions, one module a theme. Each takes a `View`, so each can be asked of the past."""
