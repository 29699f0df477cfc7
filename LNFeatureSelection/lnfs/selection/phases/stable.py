"""STABLE: forward selection on a shrunk covariance."""

import numpy as np

from lnfs.selection.arrays import Indices
from lnfs.selection.phase import Phase, Tuning
from lnfs.selection.training import TrainingSet


class Stable(Phase):
    """Adds the feature that separates the classes most under a shrunk covariance, ``size`` times."""

    pattern = r"STABLE(?P<size>\d{1,9})"
    usage = "STABLEp"

    def select(self, data: TrainingSet, rng: np.random.Generator, tuning: Tuning) -> Indices:
        covariance = (data.covariance + np.eye(data.width)) / 2
        difference = data.difference.copy()
        chosen: list[int] = []
        for _ in range(self.size or data.width):
            gain = difference**2 / covariance.diagonal().clip(min=1e-12)
            gain[chosen] = -1
            chosen.append(best := int(gain.argmax()))
            share = covariance[best] / covariance[best, best]
            difference -= share * difference[best]
            covariance = covariance - np.outer(share, covariance[best])
        return np.array(chosen)
