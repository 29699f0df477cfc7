"""Checking a calibration on patients whom neither the classifier nor the calibration has seen."""

from contextlib import closing

import numpy as np

from lnfs.parallel import Workers
from lnfs.progress import Progress
from lnfs.selection.arrays import Flags, Floats
from lnfs.selection.chain import Chain
from lnfs.selection.folds import patients_by_class
from lnfs.signature.logistic import calibrate, to_log_odds
from lnfs.signature.parts import Calibration
from lnfs.validation.outcome import run_repeat
from lnfs.validation.problem import Problem
from lnfs.validation.schedule import Batch
from lnfs.validation.settings import Validation

_REPEATS = 3
_STAGE = "Checking calibration"


def _calibrate_within(problem: Problem, train: Flags, chain: Chain, validation: Validation, repeat: int) -> Calibration:
    """The calibration from a cross-validation of the ``train`` rows alone."""
    y, groups = problem.y[train], problem.groups[train]
    folds = min(validation.folds, Validation.folds, *patients_by_class(y, groups))
    inner = Problem(problem.rows[train], problem.values[train], y, groups, folds)
    return calibrate(run_repeat(inner, [chain], validation, repeat)[0].scores, y)


def nested_log_odds(
    problem: Problem, scores: Floats, chain: Chain, validation: Validation, workers: Workers, progress: Progress
) -> Floats | None:
    """The first repeats of the held-out ``scores`` as log odds, each fold calibrated on its training rows.

    None if a fold's training rows have a class in one patient only.
    """
    repeats = range(min(_REPEATS, len(scores)))
    assigned = [problem.assignment(validation.seed, repeat) for repeat in repeats]
    splits = [(repeat, assigned[repeat] != fold) for repeat in repeats for fold in range(problem.folds)]
    if any(min(patients_by_class(problem.y[train], problem.groups[train])) < 2 for _, train in splits):
        return None
    tasks = [(problem, train, chain, validation, repeat) for repeat, train in splits]
    seconds = len(tasks) * Batch(problem, (chain,)).cost / 1000
    log_odds = np.empty((len(repeats), len(problem.y)))
    progress(_STAGE, 0, len(tasks))
    with closing(workers.run(_calibrate_within, tasks, seconds=seconds)) as results:
        for done, ((repeat, train), calibration) in enumerate(zip(splits, results, strict=True), 1):
            log_odds[repeat, ~train] = to_log_odds(calibration, scores[repeat, ~train])
            progress(_STAGE, done, len(tasks))
    return log_odds
