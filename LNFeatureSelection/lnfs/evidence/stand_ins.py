"""Near-duplicate features that take each other's place from one selection to the next."""

import numpy as np

from lnfs.selection.arrays import Flags, Indices
from lnfs.selection.training import TrainingSet
from lnfs.validation.problem import Problem

NEAR_DUPLICATE = 0.95
_MOST_LISTED = 3


def near_duplicates(problem: Problem) -> list[Indices]:
    """For each feature, the others that correlate with it above `NEAR_DUPLICATE`, either way."""
    data = TrainingSet.prepare(problem.values, problem.y, problem.groups)
    close = np.abs(data.correlation) > NEAR_DUPLICATE
    np.fill_diagonal(close, False)
    found = [np.empty(0, np.intp)] * problem.values.shape[1]
    for column, row in zip(data.scaling.columns, close, strict=True):
        found[column] = data.scaling.columns[row]
    return found


def stand_ins(selections: Flags, feature: int, close: Indices) -> tuple[Indices, int]:
    """The commonest of ``close`` in the selections (m, d) that lack ``feature``, and how many hold any of them."""
    held = selections[:, feature]
    instead = selections[:, close][~held]
    counts = instead.sum(axis=0)
    listed = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), _MOST_LISTED)]
    return close[listed], int(np.count_nonzero(held) + np.count_nonzero(instead.any(axis=1)))
