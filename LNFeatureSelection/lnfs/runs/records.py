"""The long tables of a run, from which every score can be recomputed: folds, selections and held-out predictions.

They run to hundreds of thousands of lines, so each text is made CSV once and the lines are joined in blocks.
"""

from collections.abc import Callable, Iterator

import numpy as np

from lnfs.evidence.findings import Findings
from lnfs.files import csv_text
from lnfs.runs.plan import Plan
from lnfs.validation.targets import Target

Blocks = Iterator[tuple[tuple[object, ...], list[str]]]
"""The first cells that some lines share, and the rest of each line as CSV."""


def folds(plan: Plan, target: Target, findings: Findings) -> Blocks:
    """Where each node was held out."""
    order = findings.problem.rows.argsort()
    nodes = np.array(
        [csv_text((row, plan.table.patients[row])) for row in findings.problem.rows[order].tolist()], object
    )
    for repeat in range(findings.validation.repeats):
        for fold, test in enumerate(findings.problem.held_out(findings.validation, repeat)):
            yield (repeat, fold), nodes[test[order]].tolist()


def selections(plan: Plan, target: Target, findings: Findings) -> Blocks:
    """The features of each selection."""
    features = np.array([csv_text([name]) for name in plan.table.names], object)
    for name in plan.selectors:
        selected = findings.outcomes[name].selected
        for repeat, fold in np.ndindex(selected.shape[:2]):
            yield (name, repeat, fold), features[selected[repeat, fold]].tolist()


def heldout(plan: Plan, target: Target, findings: Findings) -> Blocks:
    """Every held-out prediction."""
    if not findings.validation.held_out:
        return
    order = findings.problem.rows.argsort()
    rows = findings.problem.rows[order].tolist()
    sign, classes = (-1, "10") if target.mirrored else (1, "01")
    for name in plan.selectors:
        for repeat, scores in enumerate(findings.outcomes[name].scores[:, order].tolist()):
            yield (name, repeat), [f"{row},{sign * s!r},{classes[s > 0]}" for row, s in zip(rows, scores, strict=True)]


RECORDS: dict[str, tuple[tuple[str, ...], Callable[[Plan, Target, Findings], Blocks]]] = {
    "folds": (("repeat", "fold", "row", "patient"), folds),
    "selections": (("selector", "repeat", "fold", "feature"), selections),
    "heldout": (("selector", "repeat", "row", "score", "predicted"), heldout),
}
