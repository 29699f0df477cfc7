"""The balanced accuracy of the LDA on each of many subsets of the features, in one batch."""

import numpy as np

from lnfs.selection.arrays import Flags, Floats, Indices
from lnfs.selection.lda import class_balance
from lnfs.selection.training import RIDGE, TrainingSet


def draw_subsets(width: int, size: int, count: int, rng: np.random.Generator) -> Indices:
    """``count`` random sets of ``size`` different features out of ``width``, one in each row."""
    return np.array([rng.permutation(width)[:size] for _ in range(count)])


class SubsetScorer:
    """Scores LDAs fitted on ``data``, on its own rows or on the rows ``z`` with classes ``y``."""

    def __init__(self, data: TrainingSet, z: Floats | None = None, y: Flags | None = None) -> None:
        z, y = (data.z, data.y) if z is None or y is None else (z, y)
        self._data = data
        self._margins = ((z - data.midpoint).T * np.where(y, 1, -1)).astype(np.float32, order="C")
        self._balance = class_balance(y)

    def __call__(self, subsets: Indices) -> Floats:
        count, size = subsets.shape
        width = self._data.width
        matrices = self._data.covariance.take(subsets[:, :, None] * width + subsets[:, None, :])
        matrices.reshape(count, -1)[:, :: size + 1] += RIDGE
        weights = np.linalg.solve(matrices, self._data.difference[subsets][:, :, None])
        spread = np.bincount((subsets + np.arange(count)[:, None] * width).ravel(), weights.ravel(), count * width)
        return (spread.reshape(count, width).astype(np.float32) @ self._margins > 0) @ self._balance
