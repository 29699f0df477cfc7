"""RND: features drawn at random."""

from dataclasses import dataclass

import numpy as np

from lnfs.selection.arrays import Indices
from lnfs.selection.phase import Phase, Tuning
from lnfs.selection.subsets import SwapScorer, draw_subsets, score_subsets
from lnfs.selection.training import TrainingSet


@dataclass(frozen=True)
class Random(Phase):
    """``size`` features at random, or the best on the training rows of ``draws`` such sets."""

    size: int = 1
    draws: int = 1
    pattern = r"RND(?P<size>\d{1,9})(?:_BEST(?P<draws>\d{1,9}))?"
    usage = "RNDp[_BESTn]"
    random = True

    @property
    def name(self) -> str:
        return f"RND{self.size}" + (f"_BEST{self.draws}" if self.draws > 1 else "")

    def select(self, data: TrainingSet, rng: np.random.Generator, tuning: Tuning) -> Indices:
        subsets = draw_subsets(data.width, self.size, self.draws, rng)
        return subsets[score_subsets(SwapScorer(data), subsets).argmax() if self.draws > 1 else 0]
