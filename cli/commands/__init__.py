"""One module a command. Each imports only what `--help` needs, until it runs."""
