"""STABLE: winsorised features, forward selection bagged over patients, and a shrunk LDA."""

import numpy as np

from lnfs.selection.arrays import Floats, Indices
from lnfs.selection.lda import LinearScore
from lnfs.selection.phase import Phase, Tuning
from lnfs.selection.training import RIDGE, TrainingSet

_TAIL = 0.05
_BAGS = 32


def _bounds(z: Floats) -> tuple[Floats, Floats]:
    ordered = np.sort(z, axis=0)
    cut = int(_TAIL * len(z))
    low, high = ordered[cut], ordered[-1 - cut]
    return np.where(low < high, low, ordered[0]), np.where(low < high, high, ordered[-1])


def _shrinkage(data: TrainingSet) -> float:
    return 100 / (100 + len(np.unique(data.groups)))


class Stable(Phase):
    """The ``size`` features that forward selection picks most often when the patients are reweighted."""

    pattern = r"STABLE(?P<size>\d{1,9})"
    usage = "STABLEp"
    random = True
    classifier = "LDA with a shrunk covariance, on winsorised features"

    @property
    def cost(self) -> float:
        return 3

    def select(self, data: TrainingSet, rng: np.random.Generator, tuning: Tuning) -> Indices:
        x = data.z.clip(*_bounds(data.z))
        x = (x - x.mean(axis=0)) / x.std(axis=0)
        shrinkage, size, bags = _shrinkage(data), self.size or data.width, np.arange(_BAGS)
        weights = rng.exponential(size=(_BAGS, data.groups.max() + 1))[:, data.groups]
        sides = [weights * side / (weights @ side)[:, None] for side in (~data.y, data.y)]
        means = [side @ x for side in sides]
        weights = (sides[0] + sides[1]) / 2
        difference = means[1] - means[0]
        variance = weights @ x**2 - (means[0] ** 2 + means[1] ** 2) / 2 + RIDGE
        factors = np.zeros((size, _BAGS, data.width))
        votes, barred = np.zeros(data.width), np.zeros((_BAGS, data.width))
        for step in range(size):
            best = (difference**2 / variance + barred).argmax(axis=1)
            column = (weights * x.T[best]) @ x - sum(mean[bags, best, None] * mean for mean in means) / 2
            column = (1 - shrinkage) * column - np.einsum("sb,sbd->bd", factors[:step, bags, best], factors[:step])
            root = np.sqrt(variance[bags, best, None])
            factors[step] = column / root
            difference = difference - factors[step] * difference[bags, best, None] / root
            variance = np.maximum(variance - factors[step] ** 2, RIDGE)
            barred[bags, best] = -np.inf
            np.add.at(votes, best, 2 - step / size)
        return np.argsort(-votes, kind="stable")[:size]

    def fit(self, data: TrainingSet) -> LinearScore:
        low, high = _bounds(data.z)
        clipped = TrainingSet(data.z.clip(low, high), data.y, data.groups, data.scaling)
        covariance = (1 - _shrinkage(data)) * clipped.covariance
        np.fill_diagonal(covariance, clipped.covariance.diagonal() + RIDGE)
        weights = np.linalg.solve(covariance, clipped.difference)
        return LinearScore(data.scaling, weights, -float(weights @ clipped.midpoint), low, high)
