"""`serve`: the operations, MCP and the web page over HTTP, behind tokens."""
