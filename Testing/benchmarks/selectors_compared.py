"""STABLE against other selectors on the same folds, and each selection with each classifier.

Three sets of data: the radMLBench tables, the same tables with synthetic classes planted in them, and the lung nodules.
Takes about two minutes of CPU.
"""

from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit, ndtri
from scipy.stats import rankdata
from threadpoolctl import threadpool_limits

from lnfs.evidence.metrics import stability
from lnfs.inputs import InputOptions, load_table
from lnfs.selection.lda import class_balance, fit_lda
from lnfs.selection.names import parse_selectors
from lnfs.selection.shrunk_lda import fit_shrunk_lda
from lnfs.selection.training import TrainingSet
from lnfs.validation.problem import pose
from lnfs.validation.screening import screen
from lnfs.validation.settings import Validation
from lnfs.validation.targets import choose_targets

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
CHAINS = parse_selectors("STABLE10 STABLE5 SDA50GA10 ANOVA10 MRMR10 LASSO10")
NAMES = [chain.name for chain in CHAINS]
CLASSIFIERS = (fit_lda, fit_shrunk_lda)
OWN = np.arange(len(NAMES)), [int(name.startswith("STABLE")) for name in NAMES]
PAPER = NAMES.index("SDA50GA10")
VALIDATION = Validation(repeats=10, seed=1)
PLANTINGS = 40


def _problem(table):
    table = screen(table)
    return pose(table, choose_targets(table.classes)[0], VALIDATION)


@cache
def _tables():
    files = sorted((DATA / "radmlbench").glob("*.csv.gz"))
    return {file.name.split(".")[0]: _problem(load_table(file, InputOptions(patient_column="ID"))) for file in files}


def _fold(values, y, groups, test, seed):
    """Predictions for the ``test`` rows (selectors, classifiers, rows), and the selections (selectors, features)."""
    data = TrainingSet.prepare(values[~test], y[~test], groups[~test])
    kept = [chain.select(data, seed, VALIDATION.tuning) for chain in CHAINS]
    predicted = [[fit(selection)(values[test]) > 0 for fit in CLASSIFIERS] for selection in kept]
    return np.array(predicted), [np.isin(np.arange(values.shape[1]), each.scaling.columns) for each in kept]


def _cross_validated(problem):
    """The BACC (selectors, classifiers) and the stability (selectors,)."""
    accuracy, selections, balance = 0, [], class_balance(problem.y)
    for repeat in range(VALIDATION.repeats):
        assigned = problem.assignment(VALIDATION.seed, repeat)
        for fold in range(problem.folds):
            test = assigned == fold
            predicted, kept = _fold(problem.values, problem.y, problem.groups, test, (VALIDATION.seed, repeat, fold))
            accuracy += (predicted == problem.y[test]) @ balance[test] / VALIDATION.repeats
            selections.append(kept)
    usable = np.ptp(problem.values, axis=0) > 0
    return accuracy, [stability(each[:, usable]) for each in np.swapaxes(selections, 0, 1)]


def _cause(scores, kind, rng):
    """What decides the planted class of each row, and which features the selectors get to see."""
    rows, width = scores.shape
    seen = np.ones(width, bool)
    if kind == "every direction":
        directions, sizes, _ = np.linalg.svd(scores, full_matrices=False)
        return directions @ (rng.normal(size=len(sizes)) * sizes**0.6), seen
    causes = scores[:, rng.choice(width, {"two": 2, "thirty": 30, "three hidden": 3}[kind], replace=False)]
    if kind == "three hidden":
        seen = (np.abs(causes.T @ scores) < 0.8 * rows).all(axis=0)
    return causes @ (rng.choice([-1, 1], causes.shape[1]) * rng.uniform(0.5, 1.5, causes.shape[1])), seen


def _planted(problem, rng):
    """The mean BACC (selectors, classifiers) with classes drawn at known chances, which also score the predictions."""
    values = problem.values[:, np.ptp(problem.values, axis=0) > 0]
    scores = ndtri(0.04 + 0.92 * (rankdata(values, axis=0) - 0.5) / len(values))
    scores = (scores - scores.mean(axis=0)) / scores.std(axis=0)
    accuracies = []
    for kind in ("two", "thirty", "three hidden", "every direction") * (PLANTINGS // 4):
        cause, seen = _cause(scores, kind, rng)
        log_odds = cause / cause.std() * np.exp(rng.uniform(np.log(0.8), np.log(3)))
        for _ in range(20):  # as many positives as the real classes have
            log_odds += 4 * (problem.y.mean() - expit(log_odds).mean())
        chance, test = expit(log_odds), rng.permutation(len(values)) < len(values) // 5
        y = np.zeros(len(values), bool)
        while min(y[~test].sum(), (~y[~test]).sum()) < 5:
            y = rng.random(len(y)) < chance
        predicted, _ = _fold(values[:, seen], y, problem.groups, test, (len(accuracies),))
        worth = (chance / chance.mean() - (1 - chance) / (1 - chance.mean()))[test] / (2 * test.sum())
        accuracies.append(0.5 + predicted @ (worth - worth.mean()))
    return np.mean(accuracies, axis=0)


@cache
def measure():
    """By set of data: the BACC (tables, selectors, classifiers), and the mean stability (selectors,) if it has one."""
    with threadpool_limits(1):
        real, steadiness = zip(*map(_cross_validated, _tables().values()), strict=True)
        rng = np.random.default_rng(VALIDATION.seed)
        planted = [_planted(problem, rng) for problem in _tables().values()]
        lung, lung_steadiness = _cross_validated(_problem(load_table(DATA / "lung-nodules" / "cohort.csv")))
    return {
        "radMLBench": (np.array(real), np.mean(steadiness, axis=0)),
        "planted classes": (np.array(planted), None),
        "lung nodules": (lung[None], lung_steadiness),
    }


def _paired(differences):
    """The mean over the tables, and its standard error."""
    error = f" ± {differences.std(ddof=1) / len(differences) ** 0.5:.3f}" if len(differences) > 1 else ""
    return f"{differences.mean():+.3f}{error}"


def rows():
    pairs = [("radMLBench", 0, peer, "0") for peer in range(2, len(NAMES))]
    for data, ours, peer, target in [*pairs, ("radMLBench", 1, PAPER, "0"), ("lung nodules", 0, PAPER, "-0.01")]:
        own = measure()[data][0][:, *OWN]
        scores = (f"{NAMES[index]} {own[:, index].mean():.3f}" for index in (ours, peer))
        yield f"held-out BACC, {data}", *scores, _paired(own[:, ours] - own[:, peer]), target
    steadiness = measure()["radMLBench"][1]
    scores = (f"{NAMES[index]} {steadiness[index]:.3f}" for index in (0, PAPER))
    yield "stability, radMLBench", *scores, f"{steadiness[0] / steadiness[PAPER]:.2f}×", "2.5×"


def _details():
    for data, (accuracy, steadiness) in measure().items():
        own = accuracy[:, *OWN]
        yield (f"\n{data}", "plain LDA", "shrunk LDA", "STABLE10 less this, each with its own", "stability")
        for index, name in enumerate(NAMES):
            means = (f"{mean:.3f}" for mean in accuracy[:, index].mean(axis=0))
            yield (
                name,
                *means,
                _paired(own[:, 0] - own[:, index]),
                f"{steadiness[index]:.2f}" if np.any(steadiness) else "",
            )
        yield "STABLE5 less SDA50GA10", _paired(own[:, 1] - own[:, PAPER])
        # Each change is averaged over both states of the other, so that the two add up to the whole gain.
        yield "gain from the selection", _paired((accuracy[:, 0] - accuracy[:, PAPER]).mean(axis=1))
        yield "gain from the classifier", _paired(np.diff(accuracy[:, [0, PAPER]]).mean(axis=(1, 2)))
    yield ("\ntable", "patients", *NAMES)
    for (name, problem), own in zip(_tables().items(), measure()["radMLBench"][0][:, *OWN], strict=True):
        yield name, str(len(problem.y)), *(f"{value:.3f}" for value in own)


if __name__ == "__main__":
    for row in (*rows(), *_details()):
        print(" | ".join(row))
