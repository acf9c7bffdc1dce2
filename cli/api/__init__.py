"""What the shell, MCP and HTTP share: the table of operations, the watcher, and the client of a service."""
