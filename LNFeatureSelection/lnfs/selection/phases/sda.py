"""SDA: sparse discriminant analysis (Clemmensen et al. 2011).

With two classes the optimal scores are the standardised class indicator, so SDA is one elastic net.
"""

import numpy as np

from lnfs.selection.arrays import Floats, Indices
from lnfs.selection.phase import Phase, Tuning
from lnfs.selection.training import TrainingSet

_TINY = 1e-16


class _ElasticNetPath:
    """Follows the solution of mean squared error + ridge * |b|^2 + penalty * |b|_1 as the penalty's level falls (LARS).

    Each feature has three gaps, which close at a steady speed between events: from its correlation with the residual
    up to the level, down to minus the level, and from its coefficient to zero. When one of the first two closes the
    feature enters, and when the third does it leaves. A gap that does not apply is infinite.

    With G the Gram matrix, A the active features, S their signs and E = [-G[:, A]; G[:, A]; -S], the matrix
    E inverse(G[A, A]) E.T is kept as a sum of outer products, one for each event, and gives the change in the speeds.
    """

    def __init__(self, data: TrainingSet, ridge: float) -> None:
        rows, width = data.z.shape
        self._z, self._ridge, self._width = data.z, ridge, width
        share = np.count_nonzero(data.y) / rows
        correlation = (data.y - share) @ data.z / (rows * (share - share**2) ** 0.5)
        self._level = float(np.abs(correlation).max())
        self._gaps = np.concatenate([self._level - correlation, self._level + correlation, np.full(width, np.inf)])
        self._speeds = np.repeat([1.0, 1.0, 0.0], width)
        self._vectors = np.empty((64, 3 * width))
        self._factors = np.empty(64)
        self._events = 0
        self._signs: dict[int, int] = {}  # of the active features
        self._sets: dict[int, list[int]] = {}

    def features(self, size: int) -> Indices:
        """The active set when it first has ``size`` members and the next event is an entry, or at the path's end."""
        while size not in self._sets and self._level > 1e-12:
            self._advance()
        return np.array(self._sets.get(size, list(self._signs)), np.intp)

    def _advance(self) -> None:
        rates = self._speeds / np.maximum(self._gaps, _TINY)
        first = int(rates.argmax())
        if rates.item(first) * self._level <= 1:
            self._level = 0
            return
        step = 1 / rates.item(first)
        self._gaps -= self._speeds * step
        self._level -= step
        kind, feature = divmod(first, self._width)
        if kind == 2:
            self._leave(feature)
        else:
            self._sets.setdefault(len(self._signs), list(self._signs))
            self._enter(feature, -1 if kind else 1)

    def _column(self, index: int) -> Floats:
        vectors = self._vectors[: self._events]
        return (vectors[:, index] * self._factors[: self._events]) @ vectors

    def _enter(self, feature: int, sign: int) -> None:
        width = self._width
        gram = self._z[:, feature] @ self._z / len(self._z)
        gram[feature] += self._ridge
        vector = -self._column(width + feature)
        vector[:width] -= gram
        vector[width : 2 * width] += gram
        vector[2 * width + feature] = -sign
        factor = 1 / vector.item(width + feature)
        self._speeds += vector * ((sign + 1 - self._speeds.item(width + feature)) * factor)
        self._record(vector, factor)
        self._gaps[feature::width] = np.inf, np.inf, 0
        self._signs[feature] = sign

    def _leave(self, feature: int) -> None:
        index = 2 * self._width + feature
        vector = self._column(index)
        factor = -1 / vector.item(index)
        self._speeds += vector * (self._speeds.item(index) * factor)
        self._record(vector, factor)
        self._speeds[index] = self._vectors[: self._events, index] = 0
        correlation = self._signs.pop(feature) * self._level
        self._gaps[feature :: self._width] = self._level - correlation, self._level + correlation, np.inf

    def _record(self, vector: Floats, factor: float) -> None:
        if self._events == len(self._factors):
            self._vectors = np.concatenate([self._vectors, np.empty_like(self._vectors)])
            self._factors = np.concatenate([self._factors, np.empty_like(self._factors)])
        self._vectors[self._events], self._factors[self._events] = vector, factor
        self._events += 1


class Sda(Phase):
    """The ``size`` features with non-zero weight just before the next enters the L1 path."""

    pattern = r"SDA(?P<size>\d{1,9})"
    usage = "SDAp"

    def select(self, data: TrainingSet, rng: np.random.Generator, tuning: Tuning) -> Indices:
        path = data.shared(("elastic net", tuning.sda_ridge), lambda: _ElasticNetPath(data, tuning.sda_ridge))
        return path.features(self.size or data.width)
