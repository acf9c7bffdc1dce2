"""A vault's git repository: what is checked out, what it ignores, and its history as changesets."""
