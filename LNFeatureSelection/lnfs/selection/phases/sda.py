"""SDA: sparse discriminant analysis (Clemmensen et al. 2011).

With two classes the optimal scores are the standardised class indicator, so SDA is one elastic net.
"""

import numpy as np

from lnfs.selection.arrays import Floats, Indices
from lnfs.selection.phase import Phase, Tuning
from lnfs.selection.training import TrainingSet

_SIDES = np.array([[1.0], [-1.0]])


class _ElasticNetPath:
    """Follows the solution of mean squared error + ridge * |b|^2 + penalty * |b|_1 as the penalty falls (LARS).

    With G the Gram matrix, A the active features and E = [G[:, A]; I[:, A]], the matrix E inverse(G[A, A]) E.T is
    kept as a sum of outer products, one for each event. A step then costs one matrix-vector product.
    """

    def __init__(self, data: TrainingSet, ridge: float) -> None:
        rows, self._width = data.z.shape
        self._z, self._ridge = data.z, ridge
        correlation = ((data.y - data.y.mean()) / (data.y.std() * rows)) @ data.z
        # Halves of these: the residual's correlation with each feature, and minus each coefficient.
        self._state = np.concatenate([correlation, np.zeros(self._width)])
        self._velocity = np.zeros(2 * self._width)
        self._level = float(np.abs(correlation).max())
        self._vectors = np.empty((64, 2 * self._width))
        self._factors = np.empty(64)
        self._events = 0
        self._active: list[int] = []
        self._barred = np.zeros(self._width)
        self._sets: dict[int, Indices] = {}

    def features(self, size: int) -> Indices:
        """The active set when it first has ``size`` members and the next event is an entry, or at the path's end."""
        with np.errstate(divide="ignore", invalid="ignore"):
            while size not in self._sets and self._level > 1e-12:
                self._advance()
        return self._sets.get(size, np.array(self._active, np.intp))

    def _advance(self) -> None:
        width, state, velocity = self._width, self._state, self._velocity
        # Rates are reciprocals of the distance to an event, so that "never" is simply a rate of zero or less.
        gaps = np.maximum(self._level - _SIDES * state[:width], 1e-16)
        entering = np.maximum(*((1 - _SIDES * velocity[:width]) / gaps)) + self._barred
        leaving = np.fmax(velocity[width:] / state[width:], 0)
        newcomer, leaver = int(entering.argmax()), int(leaving.argmax())
        rate = max(entering.item(newcomer), leaving.item(leaver), 1 / self._level)
        state -= velocity / rate
        self._level -= 1 / rate
        if rate == entering.item(newcomer):
            self._sets.setdefault(len(self._active), np.array(self._active, np.intp))
            self._enter(newcomer)
        elif rate == leaving.item(leaver):
            self._leave(leaver)

    def _column(self, index: int) -> Floats:
        vectors = self._vectors[: self._events]
        return (vectors[:, index] * self._factors[: self._events]) @ vectors

    def _enter(self, feature: int) -> None:
        vector = -self._column(feature)
        vector[: self._width] += (self._z[:, feature] / len(self._z)) @ self._z
        vector[feature] += self._ridge
        vector[self._width + feature] += 1
        factor = 1 / vector.item(feature)
        sign = 1 if self._state.item(feature) > 0 else -1
        self._velocity += vector * ((sign - self._velocity.item(feature)) * factor)
        self._state[self._width + feature] = -sign * 1e-300
        self._record(vector, factor)
        self._active.append(feature)
        self._barred[feature] = -np.inf

    def _leave(self, feature: int) -> None:
        index = self._width + feature
        vector = self._column(index)
        factor = -1 / vector.item(index)
        self._velocity += vector * (self._velocity.item(index) * factor)
        self._record(vector, factor)
        self._state[index] = self._velocity[index] = self._vectors[: self._events, index] = 0
        self._active.remove(feature)
        self._barred[feature] = 0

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
