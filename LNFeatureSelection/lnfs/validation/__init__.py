"""Held-out validation: targets, folds, and the selections and predictions of each fold."""
