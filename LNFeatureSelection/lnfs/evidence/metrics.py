"""Measures of a set of predictions, and of a set of selections."""

import numpy as np

from lnfs.selection.arrays import Flags, Floats


def auc(scores: Floats, y: Flags) -> float:
    """The area under the ROC curve, with ties counted as half. NaN if a class is absent."""
    if y.all() or not y.any():
        return np.nan
    negatives = np.sort(scores[~y])
    below = negatives.searchsorted(scores[y], "left") + negatives.searchsorted(scores[y], "right")
    return float(below.mean() / (2 * len(negatives)))


def roc(scores: Floats, y: Flags, false_positive_rates: Floats) -> Floats:
    """The sensitivity at each false positive rate, on the curve that joins the thresholds with straight lines."""
    thresholds = -np.unique(-scores)
    false, true = (np.append(0, 1 - np.sort(scores[side]).searchsorted(thresholds) / side.sum()) for side in (~y, y))
    return np.interp(false_positive_rates, false, true)


def stability(selected: Flags) -> float:
    """Nogueira's index of the selections (m, d): 0 at random, 1 if all are the same. NaN if there was no choice."""
    count = len(selected)
    frequency = selected.mean(axis=0)
    share = frequency.mean()
    if count < 2 or not 0 < share < 1:
        return np.nan
    return float(1 - count / (count - 1) * np.mean(frequency * (1 - frequency)) / (share * (1 - share)))
