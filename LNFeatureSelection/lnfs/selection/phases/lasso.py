"""LASSO: logistic regression with an L1 penalty (Tibshirani 1996)."""

import warnings

import numpy as np

from lnfs.selection.arrays import Indices
from lnfs.selection.lda import class_balance
from lnfs.selection.phase import Phase, Tuning
from lnfs.selection.training import TrainingSet

_EASING = 1.5 ** np.arange(1, 18)  # down to a thousandth of the penalty at which the first feature enters


class Lasso(Phase):
    """Eases the penalty until ``size`` weights are non-zero, and keeps the largest. Classes weigh equally."""

    pattern = r"LASSO(?P<size>\d{1,9})"
    usage = "LASSOp"

    @property
    def cost(self) -> float:
        return 20

    def select(self, data: TrainingSet, rng: np.random.Generator, tuning: Tuning) -> Indices:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression

        balance = class_balance(data.y)
        empty = 4 / max(np.abs(data.difference).max(), 1e-12)
        # liblinear penalises the intercept too; a large scaling makes that negligible.
        model = LogisticRegression(l1_ratio=1, solver="liblinear", intercept_scaling=10, tol=1e-3, random_state=0)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            for easing in _EASING:
                weights = np.abs(model.set_params(C=empty * easing).fit(data.z, data.y, balance).coef_[0])
                if np.count_nonzero(weights) >= (self.size or data.width):
                    break
        return np.lexsort((-np.abs(data.difference), -weights))[: self.size]
