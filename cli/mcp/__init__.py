"""The MCP server: the operations as tools for agents."""
