"""95% intervals for a fixed classifier, where the nodes of one patient are not independent."""

import numpy as np

from lnfs.evidence.intervals import Estimate, Z, wilson
from lnfs.evidence.metrics import auc
from lnfs.selection.arrays import Flags, Floats, Indices


def patient_error(influence: Floats, groups: Indices) -> float:
    """The jackknife standard error of an estimate that a patient's nodes move by the sum of their ``influence``.

    It is widened as Student's t widens Z, by two terms of that quantile's series in the degrees of freedom.
    """
    freedom = max(len(np.unique(groups)) - 1, 1)
    student = 1 + (Z**2 + 1) / (4 * freedom) + (5 * Z**4 + 16 * Z**2 + 3) / (96 * freedom**2)
    return float(student * np.sqrt(np.sum(np.bincount(groups, influence) ** 2) * freedom / (freedom + 1)))


def _influence(values: Floats, groups: Indices) -> Floats:
    """On the mean of ``values``, such that a patient's sum is the change from leaving that patient out."""
    return (values - values.mean()) / np.maximum(len(values) - np.bincount(groups)[groups], 1)


def share_interval(right: Flags, groups: Indices) -> Estimate:
    """The share of ``right``: Wilson's interval for as many independent nodes as have the same variance."""
    value, patients = float(right.mean()), len(np.unique(groups))
    error = patient_error(_influence(right.astype(float), groups), groups)
    return wilson(value, min(value * (1 - value) / error**2, len(right)) if error > 1e-9 else patients)


def auc_interval(scores: Floats, y: Flags, groups: Indices) -> Estimate:
    """The AUC, in Wilson's interval, with DeLong's placement values summed by patient."""
    influence = np.empty(len(y))
    for side, sign in ((y, 1), (~y, -1)):
        own, others = scores[side], np.sort(scores[~side])
        beaten = (others.searchsorted(own) + others.searchsorted(own, "right")) / (2 * len(others))
        influence[side] = sign * _influence(beaten, groups[side])
    value, error = auc(scores, y), patient_error(influence, groups)
    # Near 1 the variance vanishes with the few pairs that are out of order, so the trials have a ceiling.
    patients = min(len(np.unique(groups[side])) for side in (y, ~y))
    ceiling = 3 * min(y.sum(), (~y).sum())
    return wilson(value, min(value * (1 - value) / error**2, ceiling) if error > 1e-9 else patients)
