"""STABLE: forward selection on winsorised features and a shrunk covariance, one from each set of near-duplicates."""

import numpy as np

from lnfs.selection.arrays import Floats, Indices
from lnfs.selection.lda import LinearScore
from lnfs.selection.phase import Phase, Tuning
from lnfs.selection.shrunk_lda import Winsorised, fit_shrunk_lda
from lnfs.selection.training import TrainingSet

_SHRINKAGE = 60  # times the noise; set by simulation
_ALIKE = 0.95


def _forward(features: Winsorised, size: int) -> Indices:
    """Forward selection for ridge regression, by a Cholesky factor that grows a row for each feature chosen."""
    rows, width = features.x.shape
    unexplained = features.relevance.copy()
    variance = np.full(width, 1 + _SHRINKAGE * features.noise)
    factor = np.empty((size, width))
    chosen = np.empty(size, np.intp)
    # A gain is at most 1, so a near-duplicate of a chosen feature waits until nothing else is left.
    penalty = np.zeros(width)

    def correlation(feature: int) -> Floats:
        return features.x[:, feature] @ features.x / rows

    for step in range(size):
        best = int((unexplained**2 / variance - penalty).argmax())
        column = correlation(best)
        # Chance decides between near-duplicates that lie within a standard error, so the table's order does instead.
        as_good = np.abs(unexplained) >= abs(unexplained[best]) - features.patients**-0.5
        first = int(((np.abs(column) > _ALIKE) & as_good & (penalty == penalty[best])).argmax())
        if first != best:
            column = correlation(first)
        root = np.sqrt(variance[first])
        factor[step] = (column - factor[:step, first] @ factor[:step]) / root
        unexplained -= factor[step] * (unexplained[first] / root)
        variance -= factor[step] ** 2
        penalty += np.abs(column) > _ALIKE
        chosen[step], penalty[first], variance[first] = first, np.inf, np.inf
    return chosen


class Stable(Phase):
    """Adds the feature that most improves a heavily shrunk LDA, ``size`` times."""

    pattern = r"STABLE(?P<size>\d{1,9})"
    usage = "STABLEp"
    classifier = "LDA with a shrunk covariance, on winsorised features"

    def select(self, data: TrainingSet, rng: np.random.Generator, tuning: Tuning) -> Indices:
        return _forward(data.shared("winsorised", lambda: Winsorised.of(data)), self.size or data.width)

    def fit(self, data: TrainingSet) -> LinearScore:
        return fit_shrunk_lda(data)
