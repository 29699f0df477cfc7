"""A benchmark from start to end, and its folder."""
