"""95% intervals for a fixed classifier, where the nodes of one patient are not independent."""

import numpy as np

from lnfs.evidence.intervals import Estimate
from lnfs.selection.arrays import Flags, Floats, Indices

Z = 1.959964


def patient_error(influence: Floats, groups: Indices) -> float:
    """The cluster-robust standard error of an estimate to whose error each node adds its ``influence``."""
    count = len(np.unique(groups))
    return float(np.sqrt(np.sum(np.bincount(groups, influence) ** 2) * count / max(count - 1, 1)))


def _wilson(value: float, trials: float) -> Estimate:
    pull = Z**2 / trials
    half = np.sqrt(pull * value * (1 - value) + pull**2 / 4)
    low, high = (float((value + pull / 2 + sign * half) / (1 + pull)) for sign in (-1, 1))
    return Estimate(value, max(min(low, value), 0), min(max(high, value), 1))


def share_interval(right: Flags, groups: Indices) -> Estimate:
    """The share of ``right``: Wilson's interval for as many independent nodes as have the same variance."""
    value, patients = float(right.mean()), len(np.unique(groups))
    error = patient_error((right - value) / len(right), groups)
    return _wilson(value, min(value * (1 - value) / error**2, len(right)) if error > 1e-9 else patients)


def auc_interval(scores: Floats, y: Flags, groups: Indices) -> Estimate:
    """The AUC, with the variance of Obuchowski (1997) in Wilson's interval."""
    beaten = np.empty(len(y))
    for side in (y, ~y):
        others = np.sort(scores[~side])
        beaten[side] = (
            (others.searchsorted(scores[side]) + others.searchsorted(scores[side], "right")) / len(others) / 2
        )
    placed = np.where(y, beaten, 1 - beaten)
    value = float(placed[y].mean())
    error = patient_error((placed - value) / np.where(y, y.sum(), (~y).sum()), groups)
    # Near 1 the variance vanishes with the few pairs that are out of order, so the trials have a ceiling.
    patients = min(len(np.unique(groups[side])) for side in (y, ~y))
    ceiling = 3 * min(y.sum(), (~y).sum())
    return _wilson(value, min(value * (1 - value) / error**2, ceiling) if error > 1e-9 else patients)
