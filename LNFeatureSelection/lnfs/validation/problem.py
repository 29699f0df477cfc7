"""One two-class problem: its rows in a fixed order, and their folds."""

from dataclasses import dataclass

import numpy as np

from lnfs.errors import InputError
from lnfs.selection.arrays import Flags, Floats, Indices
from lnfs.selection.folds import assign_folds, patients_by_class
from lnfs.tables.feature_table import FeatureTable
from lnfs.validation.screening import twins
from lnfs.validation.settings import Validation
from lnfs.validation.targets import Target

_FOLD_STREAM = 2**31  # keeps the folds' random numbers apart from the selectors'


@dataclass(frozen=True, eq=False)
class Problem:
    """The n ``rows`` of a table that a target covers, in an order that does not depend on the table's.

    ``y`` is true on the second of the target's `sides`. ``groups`` numbers the patients, whose rows are adjacent.
    """

    rows: Indices
    values: Floats
    y: Flags
    groups: Indices
    folds: int
    """As many as were asked for and the patients allow; 1 under the paper's protocol."""

    def assignment(self, seed: int, repeat: int) -> Indices:
        """The fold in which each row is held out in one repeat."""
        return assign_folds(self.y, self.groups, self.folds, np.random.default_rng([seed, repeat, _FOLD_STREAM]))

    def held_out(self, validation: Validation, repeat: int) -> Flags:
        """The rows that each fold of one repeat holds out, (folds, n). Under the paper's protocol there are none."""
        if not validation.held_out:
            return np.zeros((1, len(self.y)), bool)
        return np.equal.outer(range(self.folds), self.assignment(validation.seed, repeat))


def _patients(table: FeatureTable) -> list[str]:
    """Each row's patient, with one name for those that share a node."""
    names = list(table.patients)
    for rows in twins(table.values):
        same = {names[row] for row in rows}
        names = [min(same) if name in same else name for name in names]
    return names


def pose(table: FeatureTable, target: Target, validation: Validation) -> Problem:
    """The problem of ``target`` in a screened table. Refuses one with too few patients, giving the counts."""
    negative, positive = target.sides
    rows = np.flatnonzero(np.isin(table.classes, negative + positive))
    y = np.isin(table.classes, positive)[rows]
    patients = np.array(_patients(table))[rows]
    # Rounding keeps the order the same for two engines that agree to nine digits.
    mantissas, exponents = np.frexp(table.values[rows])
    keys = [y, *np.ldexp(mantissas.astype(np.float32).astype(float), exponents).T[::-1]]
    if len(set(table.patients)) < len(table):  # else the names may be row numbers
        keys += [np.array(table.scans)[rows], patients]
    order = np.lexsort(keys)
    _, first, patient = np.unique(patients[order], return_index=True, return_inverse=True)
    groups = first.argsort().argsort()[patient]
    order, groups = order[groups.argsort(kind="stable")], np.sort(groups)

    counts = patients_by_class(y[order], groups)
    if min(counts) < 2:
        found = " and ".join(f"{' or '.join(side)} in {n}" for side, n in zip(target.sides, counts, strict=True))
        raise InputError(
            f"Target {target.name} needs each side in at least 2 patients, but finds {found} patient(s). "
            "Label nodes of more patients."
        )
    folds = min(validation.folds, *counts) if validation.held_out else 1
    return Problem(rows[order], table.values[rows[order]], y[order], groups, folds)
