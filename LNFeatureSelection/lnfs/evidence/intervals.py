"""95% intervals for balanced accuracy, with the patient as the unit."""

from typing import NamedTuple

import numpy as np

from lnfs.selection.arrays import Flags, Floats, Indices
from lnfs.selection.folds import patients_by_class
from lnfs.selection.lda import class_balance

DRAWS = 1000
WIDENING = 1.4
"""The folds' models share training rows, which a bootstrap of their predictions cannot see. Set by simulation."""

Z = 1.959964


class Estimate(NamedTuple):
    """A value and its 95% interval."""

    value: float
    low: float
    high: float


def wilson(value: float, trials: float) -> Estimate:
    """Wilson's 95% interval for a share of so many independent trials."""
    pull = Z**2 / trials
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

    def _around(self, value: float, right: Floats) -> Estimate:
        """Wilson's interval, for as many independent trials as have the bootstrap's variance."""
        observed = float(right @ self._balance)
        error = self._error(right)
        trials = 1 / (self._widening**2 * float(self._balance @ self._balance))  # were the nodes independent
        if error > 1e-6:
            trials = min(trials, observed * (1 - observed) / error**2)
        else:
            trials = min(trials, 4 / sum(1 / count for count in self._patients))
        return wilson(value, trials)

    def accuracy(self, right: Floats) -> Estimate:
        """The balanced accuracy."""
        return self._around(float((right[self._y].mean() + right[~self._y].mean()) / 2), right)

    def difference(self, right: Floats, other: Floats) -> Estimate:
        """How much higher the balanced accuracy of ``right`` is than that of ``other``, on the same patients."""
        value = float((right - other) @ self._balance)
        half = Z * self._error(right - other)
        return Estimate(value, max(value - half, -1), min(value + half, 1))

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
