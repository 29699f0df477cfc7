"""Two-class linear discriminant analysis with equal priors, solved from class statistics."""

from dataclasses import dataclass

import numpy as np

from lnfs.selection.arrays import Flags, Floats
from lnfs.selection.training import RIDGE, Scaling, TrainingSet


@dataclass(frozen=True, eq=False)
class LinearScore:
    """``clip(z, low, high) @ weights + offset``, positive for the positive class. The paper's LDA clips nothing."""

    scaling: Scaling
    weights: Floats
    offset: float
    low: Floats | float = -np.inf
    high: Floats | float = np.inf

    def __call__(self, values: Floats) -> Floats:
        """The scores of rows that have all of the table's columns."""
        return self.scaling.apply(values).clip(self.low, self.high) @ self.weights + self.offset


def with_ridge(matrix: Floats) -> Floats:
    """A copy of the square ``matrix`` with the ridge on its diagonal."""
    result = matrix.copy()
    result.flat[:: len(matrix) + 1] += RIDGE
    return result


def solve_covariance(residuals: Floats, right: Floats) -> Floats:
    """``inverse(residuals.T @ residuals + ridge) @ right``, through the smaller of the two Gram matrices."""
    rows, width = residuals.shape
    if width <= rows:
        return np.asarray(np.linalg.solve(with_ridge(residuals.T @ residuals), right), np.float64)
    within: Floats = residuals.T @ np.linalg.solve(with_ridge(residuals @ residuals.T), residuals @ right)
    return (right - within) / RIDGE


def fit_lda(data: TrainingSet) -> LinearScore:
    """The LDA on all features of ``data``."""
    weights = solve_covariance(data.residuals, data.difference)
    return LinearScore(data.scaling, weights, -float(weights @ data.midpoint))


def class_balance(y: Flags) -> Floats:
    """Row weights under which the weighted share of right predictions is the balanced accuracy."""
    positives = np.count_nonzero(y)
    return 0.5 / np.where(y, positives, len(y) - positives)


def balanced_accuracy(predicted: Flags, y: Flags) -> Floats:
    """The mean of sensitivity and specificity along the last axis of ``predicted``."""
    return (predicted[..., y].mean(axis=-1) + (~predicted[..., ~y]).mean(axis=-1)) / 2
