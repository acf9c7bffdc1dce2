"""The resident process: it keeps the driver, the model and each vault's writer loaded, for commands and `mcp`."""
