"""The machine: Backstory's folders, and git."""
