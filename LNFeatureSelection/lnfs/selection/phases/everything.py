"""ALL: no selection."""

import numpy as np

from lnfs.selection.arrays import Indices
from lnfs.selection.phase import Phase, Tuning
from lnfs.selection.training import TrainingSet


class All(Phase):
    """Keeps every feature."""

    pattern = usage = "ALL"

    def select(self, data: TrainingSet, rng: np.random.Generator, tuning: Tuning) -> Indices:
        return np.arange(data.width)
