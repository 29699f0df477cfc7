"""How often the intervals hold the truth, and how often the verdict claims a signal, in synthetic cohorts.

The truth is the BACC, on 4,000 new patients, of the selector trained on the whole cohort. Takes about seven minutes.
"""

import sys
from dataclasses import replace
from functools import cache
from itertools import cycle, islice, product
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from lnfs.evidence.verdict import judge
from lnfs.selection.names import parse_selectors
from support.node_cohorts import ECS, PATHOLOGIC, ROWS_IN, Design, true_accuracies, validate

SEED = 2022
CHEAP = "STABLE10 SDA10 RND10 ALL"
DESIGNS = [Design(*settings) for settings in product(ROWS_IN, (0.2, 0.6), (ECS, PATHOLOGIC))]
COLUMNS = ("true BACC", "coverage", "lowest of a selector", "width", "differences", "corrected best", "signal")


def _with_signal(design):
    """The design in which STABLE10's true BACC is about 0.75."""
    weak = {"patient": 1.6, "node": 1.57, "row": 1.53}[design.unit]
    return replace(design, shift=weak + 0.1 * (design.unit == "patient" and design.patient_effect > 0.5))


def _studies():
    """Each is a name, its designs, the number of cohorts, the selectors and the repeats."""
    for design in DESIGNS:
        name = f"class by {design.unit}, patient effect {design.patient_effect}, {design.share:.0%} positive"
        yield f"{name}, no signal", [design], 120, CHEAP, 4
        yield f"{name}, signal", [_with_signal(design)], 120, CHEAP, 4
    yield "all designs, strong signal", [replace(design, shift=3.2) for design in DESIGNS], 180, CHEAP, 4
    for signal, designs in (("no signal", DESIGNS), ("signal", [_with_signal(design) for design in DESIGNS])):
        yield f"all designs, quick preset, {signal}", designs, 96, "quick", 3
        yield f"all designs, 20 repeats, {signal}", designs, 96, "STABLE10 RND10", 20
        yield f"all designs, 270 patients, {signal}", [replace(each, patients=270) for each in designs], 48, CHEAP, 2


def _holds(estimate, truth):
    return estimate.low <= truth <= estimate.high


def _cohort(design, chains, repeats, fresh, rng):
    problem = design.draw(rng)
    findings = validate(problem, chains, repeats, int(rng.integers(2**31)))
    names = [chain.name for chain in chains]
    accuracies = true_accuracies(problem, chains, *fresh) if fresh else [0.5] * len(names)
    truth = dict(zip(names, accuracies, strict=True))
    right = {name: findings.right(name) for name in names}
    estimates = {name: findings.bootstrap.accuracy(right[name]) for name in names}
    verdict = judge(findings, names)
    return (
        truth["STABLE10"],
        [_holds(estimates[name], truth[name]) for name in names],
        np.mean([estimate.high - estimate.low for estimate in estimates.values()]),
        np.mean(
            [
                _holds(findings.bootstrap.difference(right[one], right[other]), truth[one] - truth[other])
                for one, other in product(names, names)
                if one < other
            ]
        ),
        _holds(verdict.corrected, truth[verdict.best]),
        verdict.signal,
    )


@cache
def measure():
    """The `COLUMNS` of each study, by name."""
    found = {}
    for number, (name, designs, cohorts, selectors, repeats) in enumerate(_studies()):
        rng, chains = np.random.default_rng([SEED, number]), parse_selectors(selectors)
        cases = [(design, design.new_patients(rng) if design.shift else None) for design in designs]
        with threadpool_limits(1):
            runs = [_cohort(design, chains, repeats, fresh, rng) for design, fresh in islice(cycle(cases), cohorts)]
        truth, covered, *rest = (np.mean(column, axis=0) for column in zip(*runs, strict=True))
        found[name] = dict(zip(COLUMNS, (truth, covered.mean(), covered.min(), *rest), strict=True))
    return found


def rows():
    for work, column, ending, worst, target in (
        ("coverage of the BACC interval", "coverage", "signal", min, "at least 0.90"),
        ("coverage of a paired difference", "differences", "signal", min, "at least 0.90"),
        ("coverage of the corrected best", "corrected best", "signal", min, "at least 0.90"),
        ("width of the BACC interval", "width", "signal", max, "under 0.30"),
        ("signal claimed where there is none", "signal", "no signal", max, "at most 0.10"),
        ("signal claimed at a true BACC of 0.75", "signal", ", signal", min, "at least 0.80"),
    ):
        values = [row[column] for name, row in measure().items() if name.startswith("class") and name.endswith(ending)]
        yield f"{work}, 28 patients", f"{np.mean(values):.3f} (worst design {worst(values):.3f})", "", "", target


if __name__ == "__main__":
    for row in rows():
        print(" | ".join(row))
    print("\nstudy", *COLUMNS, sep=" | ")
    for name, row in measure().items():
        print(name, *(f"{value:.2f}" for value in row.values()), sep=" | ")
