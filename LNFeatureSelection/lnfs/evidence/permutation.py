"""A permutation test that swaps whole patients' classes and reruns the selection."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lnfs.parallel import Workers
from lnfs.progress import Progress
from lnfs.selection.arrays import Flags, Floats, Indices
from lnfs.selection.chain import Chain
from lnfs.selection.lda import balanced_accuracy
from lnfs.validation.outcome import run_repeat
from lnfs.validation.problem import Problem
from lnfs.validation.schedule import Batch
from lnfs.validation.settings import Validation

_PERMUTATION_STREAM = 2**31 + 1


def swap_classes(y: Flags, groups: Indices, rng: np.random.Generator) -> Flags:
    """Give each patient the classes of a random patient with as many nodes. ``groups`` is sorted."""
    swapped = y.copy()
    sizes = np.bincount(groups)[groups]
    for size in np.unique(sizes):
        swapped[sizes == size] = rng.permutation(y[sizes == size].reshape(-1, size)).ravel()
    return swapped


def _permuted(problem: Problem, chains: Sequence[Chain], validation: Validation, number: int) -> list[float]:
    y = swap_classes(problem.y, problem.groups, np.random.default_rng([validation.seed, number, _PERMUTATION_STREAM]))
    outcomes = run_repeat(replace(problem, y=y), chains, validation, 0)
    return [float(balanced_accuracy(outcome.scores[0] > 0, y)) for outcome in outcomes]


def permute(
    batch: Batch, count: int, validation: Validation, workers: Workers, progress: Progress, stage: str
) -> Floats:
    """The held-out BACC of each chain in the first repeat of each of ``count`` permutations, (count, chains)."""
    tasks = [(batch.problem, batch.chains, validation, number) for number in range(count)]
    progress(stage, 0, count)
    scores = []
    for row in workers.run(_permuted, tasks, seconds=count * batch.cost / 1000):
        scores.append(row)
        progress(stage, len(scores), count)
    return np.array(scores)


def p_value(observed: float, permuted: Floats) -> float:
    """The share of permutations, the real classes counted as one, that do at least as well."""
    return float(1 + np.sum(permuted >= observed - 1e-12)) / (1 + len(permuted))
