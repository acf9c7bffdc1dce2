"""What every other package speaks of: errors, filters, ids, edge types and versions."""
