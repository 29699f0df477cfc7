"""One selector's selections and predictions over the folds of a problem."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lnfs.selection.arrays import Flags, Floats
from lnfs.selection.chain import Chain
from lnfs.selection.lda import balanced_accuracy
from lnfs.selection.training import TrainingSet
from lnfs.validation.problem import Problem
from lnfs.validation.settings import Validation


class Outcome(NamedTuple):
    """For R repeats, K folds, n rows and d features."""

    scores: Floats
    """(R, n): each row's score when it was held out; positive means positive. NaN under the paper's protocol."""
    apparent: Floats
    """(R,): the mean balanced accuracy on the folds' own training rows."""
    selected: Flags
    """(R, K, d)."""


def run_repeat(problem: Problem, chains: Sequence[Chain], validation: Validation, repeat: int) -> list[Outcome]:
    """One repeat of each chain. Everything that is learned is learned from a fold's training rows."""
    values, y = np.asarray(problem.values), problem.y
    scores = np.full((len(chains), 1, len(y)), np.nan)
    apparent = np.zeros((len(chains), 1, problem.folds))
    selected = np.zeros((len(chains), 1, problem.folds, values.shape[1]), bool)
    for fold, test in enumerate(problem.held_out(validation, repeat)):
        data = TrainingSet.prepare(values[~test], y[~test], problem.groups[~test])
        for index, chain in enumerate(chains):
            model = chain.fit(data, (validation.seed, repeat, fold), validation.tuning)
            scored = model(values)
            scores[index, 0, test] = scored[test]
            apparent[index, 0, fold] = balanced_accuracy(scored[~test] > 0, data.y)
            selected[index, 0, fold, model.scaling.columns] = True
    return [Outcome(*parts) for parts in zip(scores, apparent.mean(axis=2), selected, strict=True)]


def join_repeats(repeats: Sequence[Outcome]) -> Outcome:
    """The outcome of all repeats, in order."""
    return Outcome(*(np.concatenate(parts) for parts in zip(*repeats, strict=True)))
