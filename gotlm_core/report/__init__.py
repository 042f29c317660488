"""The result table, its exports and the figures."""
