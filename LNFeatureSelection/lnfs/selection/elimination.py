"""The LDA weights of a shrinking set of features, kept up to date without refitting."""

import numpy as np

from lnfs.selection.arrays import Floats, Indices
from lnfs.selection.lda import with_ridge
from lnfs.selection.training import RIDGE, TrainingSet

_BLOCK = 128  # features dropped between fresh inversions, which bound both the cost of a step and rounding error
_TIE = 1e-6


class Elimination:
    """Drops features one at a time by down-dating the inverse covariance.

    ``features`` are the positions in ``data`` that ``weights`` and `drop` refer to; dropped ones stay in it, with
    weight zero, until the next fresh inversion. Only the column of the inverse that a step needs is ever formed.
    """

    def __init__(self, data: TrainingSet) -> None:
        self._data = data
        self._invert(np.arange(data.width))

    def _invert(self, features: Indices) -> None:
        residuals = self._data.residuals.take(features, axis=1)
        self._wide = len(features) > len(residuals)
        if self._wide:  # Woodbury: the inverse is (I - factor.T @ factor) / ridge
            root = np.linalg.cholesky(with_ridge(residuals @ residuals.T))
            self._factor = np.linalg.inv(root) @ residuals
        else:
            self._inverse = np.linalg.inv(with_ridge(residuals.T @ residuals))
        difference = self._data.difference[features]
        self.features = features
        self.weights: Floats = (
            (difference - (self._factor @ difference) @ self._factor) / RIDGE
            if self._wide
            else self._inverse @ difference
        )
        # Copies of a feature have equal weights but for rounding; the slope makes the last of them the weakest.
        self._slope = 1 - _TIE * features / self._data.width
        self._barred = np.zeros(len(features))
        self._steps = np.empty((min(_BLOCK, len(features)), len(features)))
        self._count = 0

    def _column(self, index: int) -> Floats:
        if not self._wide:
            return self._inverse[index]
        column = self._factor[:, index] @ self._factor
        column[index] -= 1
        return column / -RIDGE

    def remaining(self) -> Indices:
        """The features not dropped yet."""
        return self.features[self._barred == 0]

    def strength(self) -> Floats:
        """The size of each weight, with no ties, and infinite for dropped features."""
        return np.abs(self.weights) * self._slope + self._barred

    def drop(self, index: int) -> None:
        """Remove ``features[index]`` and bring ``weights`` up to date."""
        earlier = self._steps[: self._count]
        column = self._column(index) - earlier[:, index] @ earlier
        pivot = column.item(index)
        self._barred[index] = np.inf
        if pivot <= 0 or self._count == len(self._steps) - 1:
            self._invert(self.remaining())
            return
        self.weights -= column * (self.weights.item(index) / pivot)
        np.multiply(column, pivot**-0.5, out=self._steps[self._count])
        self._count += 1
