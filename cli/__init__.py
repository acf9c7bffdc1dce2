"""The command line and the MCP server. Commands open, call and print; they hold no logic."""
