"""A selector: phases, each working on what the one before kept."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from lnfs.selection.lda import LinearScore
from lnfs.selection.phase import Phase, Tuning
from lnfs.selection.training import TrainingSet


@dataclass(frozen=True)
class Chain:
    """A named sequence of phases."""

    name: str
    phases: tuple[Phase, ...]

    @property
    def size(self) -> int | None:
        """The most features that it keeps, or None if the data decide."""
        return min((phase.size for phase in self.phases if phase.size), default=None)

    @property
    def random(self) -> bool:
        """Whether two selections on the same rows can differ."""
        return any(phase.random for phase in self.phases)

    @property
    def classifier(self) -> str:
        """The classifier that scores the selection, in words."""
        return self.phases[-1].classifier

    def select(self, data: TrainingSet, seed: Sequence[int], tuning: Tuning) -> TrainingSet:
        """``data`` with the selected features.

        A phase's random numbers depend on ``seed`` and its own name alone. So chains that begin alike share that
        work, and no selector's result depends on the others in a run.
        """
        for phase in self.phases:
            if data.width > (phase.size or 1):
                data = data.shared((phase, *seed, tuning), partial(_narrow, phase, data, seed, tuning))
        return data

    def fit(self, data: TrainingSet, seed: Sequence[int], tuning: Tuning) -> LinearScore:
        """Select, and fit the classifier on the selection."""
        return self.phases[-1].fit(self.select(data, seed, tuning))


def _narrow(phase: Phase, data: TrainingSet, seed: Sequence[int], tuning: Tuning) -> TrainingSet:
    rng = np.random.default_rng([*seed, zlib.crc32(phase.name.encode())])
    return data.take(np.unique(phase.select(data, rng, tuning)))
