"""The MCP server: a dozen of the same methods, for agents."""
