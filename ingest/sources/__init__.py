"""Where changes come from: the folder and its git history. `identity` turns their changesets into entries."""
