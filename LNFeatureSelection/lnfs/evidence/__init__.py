"""What the held-out predictions support: intervals, comparisons, stability and the verdict."""

FEW_FEATURES = 12
"""The most that count as the paper's "about ten"."""
