"""Feature tables: one row a node, in memory and on disk."""
