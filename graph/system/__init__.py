"""The machine: Backstory's folders, git, and whom a thread works for."""
