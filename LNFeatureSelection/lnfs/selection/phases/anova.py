"""ANOVA: the features that differ most between the classes, each on its own."""

import numpy as np

from lnfs.selection.arrays import Floats, Indices
from lnfs.selection.phase import Phase, Tuning
from lnfs.selection.training import TrainingSet


def f_statistics(data: TrainingSet) -> Floats:
    """scikit-learn's F statistic of each feature."""
    from sklearn.feature_selection import f_classif

    # Rounding can make a feature that separates the classes perfectly infinite or negative.
    with np.errstate(divide="ignore", invalid="ignore"):
        return data.shared("F statistics", lambda: np.abs(f_classif(data.z, data.y)[0]).clip(max=1e20))


class Anova(Phase):
    """The ``size`` features with the largest F statistic."""

    pattern = r"ANOVA(?P<size>\d{1,9})"
    usage = "ANOVAp"

    def select(self, data: TrainingSet, rng: np.random.Generator, tuning: Tuning) -> Indices:
        return np.argsort(-f_statistics(data).astype(np.float32), kind="stable")[: self.size]
