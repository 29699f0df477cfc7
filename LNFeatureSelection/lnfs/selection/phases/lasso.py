"""LASSO: logistic regression with an L1 penalty (Tibshirani 1996)."""

import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np

from lnfs.selection.arrays import Floats, Indices
from lnfs.selection.lda import class_balance
from lnfs.selection.phase import Phase, Tuning
from lnfs.selection.training import TrainingSet

_EASING = 1.5 ** np.arange(1, 18)  # down to a thousandth of the penalty at which the first feature enters
_NEWTON_STEPS = 20
_SETTLED = 0.01  # root mean square change of the log-odds in one step


def _path(data: TrainingSet) -> Iterator[Floats]:
    """The weights at each penalty, by Newton steps that are each a weighted lasso (Friedman et al. 2010).

    LogisticRegression has no fast L1 solver that scikit-learn 1.9 and 1.12 share.
    """
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import enet_path

    lasso = partial(enet_path, l1_ratio=1, tol=1e-3, precompute=False, check_input=False)
    balance = class_balance(data.y)
    weights, scores = np.zeros(data.width), np.zeros(len(balance))
    for penalty in max(np.abs(data.difference).max(), 1e-12) / 4 / _EASING:
        for _ in range(_NEWTON_STEPS):
            chance = (0.5 + 0.5 * np.tanh(scores / 2)).clip(1e-5, 1 - 1e-5)
            curvature = balance * chance * (1 - chance)
            goal = scores + balance * (data.y - chance) / curvature
            centred, level = data.z - curvature @ data.z / curvature.sum(), curvature @ goal / curvature.sum()
            root = np.sqrt(len(goal) * curvature)
            problem = np.multiply(root[:, None], centred, order="F"), root * (goal - level)
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                found = lasso(*problem, alphas=[penalty], coef_init=weights)
            weights, before = found[1][:, 0], scores
            scores = centred @ weights + level
            if curvature @ (scores - before) ** 2 < _SETTLED**2 * curvature.sum():
                break
        yield weights


class Lasso(Phase):
    """Eases the penalty until ``size`` weights are non-zero, and keeps the largest. Classes weigh equally."""

    pattern = r"LASSO(?P<size>\d{1,9})"
    usage = "LASSOp"

    @property
    def cost(self) -> float:
        return 5 + (self.size or 1) ** 2 / 40

    def select(self, data: TrainingSet, rng: np.random.Generator, tuning: Tuning) -> Indices:
        for weights in _path(data):
            if np.count_nonzero(weights) >= (self.size or data.width):
                break
        return np.lexsort((-np.abs(data.difference), -np.abs(weights)))[: self.size]
