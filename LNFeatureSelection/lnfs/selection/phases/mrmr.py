"""MRMR: minimum redundancy, maximum relevance (Ding and Peng 2005), as the F-test correlation quotient."""

import numpy as np

from lnfs.selection.arrays import Indices
from lnfs.selection.phase import Phase, Tuning
from lnfs.selection.phases.anova import f_statistics
from lnfs.selection.training import TrainingSet


class Mrmr(Phase):
    """Adds the feature with the largest F statistic over its mean |r| with those chosen, ``size`` times."""

    pattern = r"MRMR(?P<size>\d{1,9})"
    usage = "MRMRp"

    def select(self, data: TrainingSet, rng: np.random.Generator, tuning: Tuning) -> Indices:
        relevance = f_statistics(data).copy()
        redundancy = np.full(data.width, 1e-12)
        chosen = np.empty(self.size or data.width, np.intp)
        for place in range(len(chosen)):
            chosen[place] = best = (relevance / redundancy).astype(np.float32).argmax()
            relevance[best] = -np.inf
            redundancy += np.abs(data.z[:, best] @ data.z) / len(data.z)
        return chosen
