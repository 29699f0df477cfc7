"""What of a feature table can be analysed."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from lnfs.errors import InputError
from lnfs.selection.arrays import Floats
from lnfs.tables.feature_table import Exclusion, FeatureTable

MOST_FEATURES = 12_000
_LARGEST_VALUE = 1e100
_TELLING_VALUES = 3  # equal rows are one node if this many of their values occur in no other row; else it is chance
_FEWEST_ROWS_FOR_A_COPY = 8


def twins(values: Floats) -> list[list[int]]:
    """The sets of rows that hold the same node."""
    by_content = defaultdict(list)
    for row, content in enumerate(values):
        by_content[content.tobytes()].append(row)
    return [
        rows
        for rows in by_content.values()
        if len(rows) > 1 and np.sum((values == values[rows[0]]).sum(axis=0) == len(rows)) >= _TELLING_VALUES
    ]


def _spread(values: Floats) -> Floats:
    """The range of each column; NaN for one with no value."""
    return np.fmax.reduce(values) - np.fmin.reduce(values)


def _rows_to_leave(table: FeatureTable) -> dict[int, tuple[str, str]]:
    left = {int(row): ("no feature value", "") for row in np.flatnonzero(np.isnan(table.values).all(axis=1))}
    for rows in twins(table.values):
        first: dict[tuple[str, str], int] = {}
        for row in rows:
            original = first.setdefault((table.patients[row], table.classes[row]), row)
            if original != row:
                left[row] = ("duplicate node", f"It has the same values as {table.nodes[original]}.")
    return left | {row: ("no class", "") for row, name in enumerate(table.classes) if not name}


def screen(table: FeatureTable) -> FeatureTable:
    """The table without unlabelled, empty and repeated nodes and without copies of the class, each of them listed."""
    if len(table.names) > MOST_FEATURES:
        raise InputError(f"There are {len(table.names):,} features, above the limit of {MOST_FEATURES:,}.")
    for row, column in np.argwhere(np.abs(table.values) > _LARGEST_VALUE)[:1]:
        raise InputError(
            f"{table.names[column]} of node {table.nodes[row]!r} is {table.values[row, column]}, too large to use."
        )
    left = _rows_to_leave(table)
    excluded = [
        Exclusion("node", table.nodes[row], *left[row], table.patients[row], table.scans[row]) for row in sorted(left)
    ]
    if len(left) == len(table):
        raise InputError(f"None of the {len(table)} nodes has both a class and feature values.")
    table = table.take([row for row in range(len(table)) if row not in left])

    classes = np.array(table.classes)
    varies = _spread(table.values) > 0
    varies_within = np.any([_spread(table.values[classes == name]) > 0 for name in set(table.classes)], axis=0)
    copies = varies & ~varies_within & (np.sum(~np.isnan(table.values), axis=0) >= _FEWEST_ROWS_FOR_A_COPY)
    copies &= 2 * len(set(table.classes)) <= len(table)
    names = np.array(table.names, object)
    excluded += [Exclusion("column", name, "constant", "It has one value, or none.") for name in names[~varies]]
    excluded += [Exclusion("column", name, "copies the class", "It has one value a class.") for name in names[copies]]
    if not np.any(varies & ~copies):
        raise InputError(f"No feature is usable: {np.sum(~varies)} are constant and {copies.sum()} copy the class.")

    notes = []
    if missing := np.count_nonzero(np.isnan(table.values[:, varies & ~copies])):
        notes.append(f"{missing:,} missing value(s) are filled with the median of the training rows of each fold.")
    if copies.any():
        notes.append(f"{copies.sum()} column(s) only repeat the class and are left out.")
    if across := sum(len({table.patients[row] for row in rows}) > 1 for rows in twins(table.values)):
        notes.append(
            f"{across} node(s) occur, with the same values, under more than one patient. "
            "Such patients count as one and share a fold."
        )
    return replace(
        table,
        names=tuple(names[~copies]),
        values=np.ascontiguousarray(table.values[:, ~copies]),
        excluded=tuple(table.excluded) + tuple(item for item in excluded if item not in set(table.excluded)),
        notes=tuple(dict.fromkeys((*table.notes, *notes))),
    )
