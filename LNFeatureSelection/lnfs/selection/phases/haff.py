"""HAFF: the paper's filter for highly anti-correlated features, in both of its readings."""

import numpy as np

from lnfs.selection.arrays import Indices
from lnfs.selection.elimination import Elimination
from lnfs.selection.phase import Phase, Tuning
from lnfs.selection.training import TrainingSet

THRESHOLD = 0.95


class Haff(Phase):
    """While two highly correlated features have weights that cancel, drops the weaker of the pair that cancels most."""

    usage = "_HAFF"

    def select(self, data: TrainingSet, rng: np.random.Generator, tuning: Tuning) -> Indices:
        first, second = np.nonzero(np.triu(np.abs(data.correlation) > THRESHOLD, 1))
        correlation = data.correlation[first, second]
        elimination = Elimination(data)
        weights, strength = np.zeros(data.width), np.zeros(data.width)
        while len(first):
            strength[elimination.features] = elimination.strength()
            weights[elimination.features] = elimination.weights
            weights = np.copysign(strength, weights)
            cancelling = correlation * weights[first] * weights[second]
            pair = cancelling.argmin()
            if cancelling[pair] >= 0:
                break
            weaker = first[pair] if strength[first[pair]] < strength[second[pair]] else second[pair]
            elimination.drop(int(elimination.features.searchsorted(weaker)))
            intact = (first != weaker) & (second != weaker)
            first, second, correlation = first[intact], second[intact], correlation[intact]
        return elimination.remaining()


class HaffCorr(Phase):
    """Without labels: of each pair with r < -0.95, strongest pair first, the later column goes."""

    usage = "_HAFFCORR"

    def select(self, data: TrainingSet, rng: np.random.Generator, tuning: Tuning) -> Indices:
        first, second = np.nonzero(np.triu(data.correlation < -THRESHOLD, 1))
        kept = np.ones(data.width, bool)
        for pair in data.correlation[first, second].round(12).argsort(kind="stable"):
            if kept[first[pair]]:
                kept[second[pair]] = False
        return np.flatnonzero(kept)
