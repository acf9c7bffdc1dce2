"""The log that everything is derived from: its records, the journal that keeps them, and exports."""
