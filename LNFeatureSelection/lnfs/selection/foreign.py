"""A user's own scikit-learn selector as a phase."""

import inspect
from dataclasses import dataclass
from typing import Any

import numpy as np

from lnfs.errors import InputError
from lnfs.selection.arrays import Indices
from lnfs.selection.chain import Chain
from lnfs.selection.phase import Phase, Tuning
from lnfs.selection.training import TrainingSet


@dataclass(frozen=True)
class Foreign(Phase):
    """Fits a clone of ``estimator`` on the z-scored training rows, seeding each ``random_state`` left at None."""

    label: str = ""
    estimator: Any = None
    random = True

    @property
    def name(self) -> str:
        return self.label

    @property
    def cost(self) -> float:
        return 20

    def select(self, data: TrainingSet, rng: np.random.Generator, tuning: Tuning) -> Indices:
        from sklearn.base import clone

        selector = clone(self.estimator)
        unseeded = [
            key for key, value in selector.get_params().items() if key.endswith("random_state") and value is None
        ]
        selector.set_params(**{key: int(rng.integers(2**31)) for key in unseeded})
        patients = {"groups": data.groups} if "groups" in inspect.signature(selector.fit).parameters else {}
        selector.fit(data.z.copy(), data.y.astype(int), **patients)
        return np.flatnonzero(selector.get_support())


def foreign_chain(item: Any) -> Chain:
    """The chain of a scikit-learn selector or of a ``(name, selector)`` pair."""
    name, estimator = item if isinstance(item, tuple) and len(item) == 2 else (type(item).__name__, item)
    if not all(hasattr(estimator, method) for method in ("fit", "get_support", "get_params")):
        raise InputError(f"{estimator!r} is neither a selector's name nor a scikit-learn selector (fit, get_support).")
    return Chain(str(name), (Foreign(label=str(name), estimator=estimator),))
