"""Radiomic features of one node: settings, the region that is measured, and the two engines."""
