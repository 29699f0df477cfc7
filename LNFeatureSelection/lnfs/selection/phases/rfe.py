"""RFE and RFECV: recursive feature elimination (Guyon et al. 2002) on the LDA's weights."""

from dataclasses import dataclass

import numpy as np

from lnfs.selection.arrays import Floats, Indices
from lnfs.selection.elimination import Elimination
from lnfs.selection.folds import inner_splits
from lnfs.selection.lda import balanced_accuracy
from lnfs.selection.phase import Phase, Tuning
from lnfs.selection.training import TrainingSet


def _eliminate(data: TrainingSet, history: Floats | None = None) -> Indices:
    """The features, last survivor first. Row k of ``history`` (d, d) gets the weights of the first k + 1."""
    elimination = Elimination(data)
    ranking = np.empty(data.width, np.intp)
    for place in reversed(range(data.width)):
        if history is not None:
            history[place][elimination.features] = elimination.weights
        weakest = int(elimination.strength().argmin())
        ranking[place] = elimination.features[weakest]
        if place:
            elimination.drop(weakest)
    return ranking


def _ranking(data: TrainingSet) -> Indices:
    return data.shared("elimination order", lambda: _eliminate(data))


class Rfe(Phase):
    """Drops the feature with the smallest |w| and refits, until ``size`` remain."""

    pattern = r"RFE(?P<size>\d{1,9})"
    usage = "RFEp"

    def select(self, data: TrainingSet, rng: np.random.Generator, tuning: Tuning) -> Indices:
        return _ranking(data)[: self.size]


@dataclass(frozen=True)
class RfeCv(Phase):
    """RFE down to the smallest size with the best mean BACC over patient-grouped inner folds."""

    pattern = usage = "RFECV"
    random = True

    @property
    def cost(self) -> float:
        return 8

    def select(self, data: TrainingSet, rng: np.random.Generator, tuning: Tuning) -> Indices:
        accuracy = np.zeros(data.width)
        for train, test in inner_splits(data.y, data.groups, rng):
            inner = TrainingSet.prepare(data.z[train], data.y[train], data.groups[train])
            if inner.width:
                history = np.zeros((inner.width, inner.width))
                _eliminate(inner, history)
                scores = history @ (inner.scaling.apply(data.z[test]) - inner.midpoint).T
                # A size above what this fold can use keeps all that it can.
                accuracy += balanced_accuracy(scores > 0, data.y[test]).take(np.arange(data.width), mode="clip")
        return _ranking(data)[: accuracy.round(12).argmax() + 1]
