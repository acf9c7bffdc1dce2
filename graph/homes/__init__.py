"""Where this machine keeps each vault's files."""
