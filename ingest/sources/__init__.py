"""Where changes come from: the folder and its git history. Each gives steps, which `identity` turns into entries."""
