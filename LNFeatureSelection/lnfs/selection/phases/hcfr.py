"""HCFR: one random member of each cluster of correlated features."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from lnfs.errors import InputError
from lnfs.selection.arrays import Indices
from lnfs.selection.phase import Phase, Tuning
from lnfs.selection.training import TrainingSet


@dataclass(frozen=True)
class Hcfr(Phase):
    """Complete linkage on 1 - |r|, cut so that all members of a cluster correlate above ``threshold``."""

    threshold: float = 0.303
    pattern = r"HCFR(\d*\.?\d+)"
    usage = "HCFRt"
    random = True

    @classmethod
    def from_match(cls, match: re.Match[str]) -> Self:
        if not 0 < float(match[1]) < 1:
            raise InputError(f"The correlation in {match[0]} must lie between 0 and 1, as in HCFR0.303.")
        return cls(threshold=float(match[1]))

    @property
    def name(self) -> str:
        return f"HCFR{np.format_float_positional(self.threshold)}"

    def select(self, data: TrainingSet, rng: np.random.Generator, tuning: Tuning) -> Indices:
        from scipy.cluster.hierarchy import fcluster, linkage

        distances = 1 - np.abs(data.correlation[np.triu_indices(data.width, 1)]).clip(max=1)
        clusters = fcluster(linkage(distances, "complete"), np.nextafter(1 - self.threshold, 0), "distance")
        shuffled = rng.permutation(data.width)
        return shuffled[np.unique(clusters[shuffled], return_index=True)[1]]
