"""95% intervals for balanced accuracy, with the patient as the unit."""

from typing import NamedTuple

import numpy as np

from lnfs.selection.arrays import Flags, Floats, Indices
from lnfs.selection.folds import patients_by_class
from lnfs.selection.lda import class_balance

DRAWS = 1000
WIDENING = 1.4
"""Without signal, chance likeness between two patients counts twice, as each is held out from a model that has seen
the other. A bootstrap of the predictions sees it once, and so half of the variance."""

Z = 1.959964
_ONE_SIDED_Z = 1.644854
_LEARNING = 0.5  # set by simulation


class Estimate(NamedTuple):
    """A value and its 95% interval."""

    value: float
    low: float
    high: float


def wilson(value: float, trials: float, z: float = Z) -> Estimate:
    """Wilson's interval for a share of so many independent trials."""
    pull = z**2 / trials
    half = np.sqrt(pull * max(value * (1 - value), 0) + pull**2 / 4)
    low, high = (float((value + pull / 2 + sign * half) / (1 + pull)) for sign in (-1, 1))
    return Estimate(value, max(min(low, value), 0), min(max(high, value), 1))


class PatientBootstrap:
    """Resamples the patients of n rows. ``right`` (n,) is the share of repeats in which each row was classed right.

    ``widening`` is 1 for a classifier that was fixed before it met these rows.
    """

    def __init__(self, y: Flags, groups: Indices, seed: int, widening: float = WIDENING) -> None:
        self._y = y
        self._balance = class_balance(y)
        self._rows = 1 / float(self._balance @ self._balance)  # as many rows of equal classes are as precise
        self._patient = np.unique(groups, return_inverse=True)[1]
        count = int(self._patient.max()) + 1
        picks = np.random.default_rng(seed).integers(count, size=(DRAWS, count))
        self._drawn = np.array([np.bincount(pick, minlength=count) for pick in picks], np.float32)
        self._widening = widening
        self._patients = patients_by_class(y, groups)

    def _resampled(self, rights: Floats, drawn: np.ndarray) -> Floats:
        """The BACC of each of ``rights`` (m, n) in each draw, (draws, m). NaN where a draw lacks a class."""
        columns = np.vstack([np.ones(len(self._y)), rights])
        recalls = []
        for side in (self._y, ~self._y):
            sums = drawn @ np.array([np.bincount(self._patient, row * side) for row in columns], np.float32).T
            with np.errstate(invalid="ignore"):
                recalls.append(sums[:, 1:].astype(float) / sums[:, :1])
        return (recalls[0] + recalls[1]) / 2

    def _error(self, right: Floats) -> float:
        fewest = max(min(self._patients), 2)
        spread = np.nanstd(self._resampled(right[None], self._drawn))
        return float(self._widening * spread * np.sqrt(fewest / (fewest - 1)))

    def _trials(self, right: Floats) -> float:
        """As many independent trials as have the bootstrap's variance, and no more than the rows amount to."""
        observed, error = float(right @ self._balance), self._error(right)
        trials = observed * (1 - observed) / error**2 if error > 1e-6 else 4 / sum(1 / n for n in self._patients)
        return min(trials, self._rows)

    def _unlearned(self, right: Floats) -> float:
        """What a model may gain from the patients that each fold holds back: more, the more its repeats disagree."""
        skill = max(2 * float(right @ self._balance) - 1, 0)
        return _LEARNING * skill * float((right * (1 - right)) @ self._balance)

    def _around(self, value: float, right: Floats) -> Estimate:
        _, low, high = wilson(value, self._trials(right))
        if self._widening > 1:  # cross-validated scores without signal have a long tail below chance
            high = max(high, min(2 * high - value, 0.5))
        return Estimate(value, low, min(high + self._unlearned(right), 1))

    def accuracy(self, right: Floats) -> Estimate:
        """The balanced accuracy."""
        return self._around(float((right[self._y].mean() + right[~self._y].mean()) / 2), right)

    def difference(self, right: Floats, other: Floats) -> Estimate:
        """How much higher the balanced accuracy of ``right`` is than that of ``other``, on the same patients."""
        value = float(np.clip((right - other) @ self._balance, -1, 1))
        # One row's worth of error, since two classifiers that agree on these rows need not agree on all.
        half = Z * float(np.hypot(self._error(right - other), 1 / self._rows))
        low, high = value - half - self._unlearned(other), value + half + self._unlearned(right)
        return Estimate(value, max(low, -1), min(high, 1))

    def beats_chance(self, value: float, right: Floats) -> bool:
        """Whether ``value``, the plain or corrected BACC of ``right``, is above 0.5 in a one-sided test at 5%."""
        return wilson(value, self._trials(right), _ONE_SIDED_Z).low > 0.5

    def best(self, rights: Floats) -> tuple[int, Estimate]:
        """The best of ``rights`` (m, n), and its balanced accuracy less what being picked as the best added.

        Each draw picks its own winner, which is scored on the patients left out of that draw (Tsamardinos et al. 2018).
        """
        observed = rights @ self._balance
        winner = int(observed.argmax())
        inside, outside = self._resampled(rights, self._drawn), self._resampled(rights, self._drawn == 0)
        usable = ~np.isnan(inside[:, 0] + outside[:, 0])
        value = float(observed.mean())
        if usable.any():
            # Centred, so that a lone candidate is not corrected by the chance of the draws.
            outside = outside[usable] - outside[usable].mean(axis=0) + observed
            value = float(outside[np.arange(len(outside)), inside[usable].argmax(axis=1)].mean())
        return winner, self._around(min(value, float(observed[winner])), rights[winner])
