"""Knowing training nodes again without storing them.

A model keeps a 32-bit check value for a sample of its nodes. Each is a hash of four rounded features and is too short
to give them back. The sample is chosen by the hash, so the order of the rows does not change it.
"""

import hashlib
from collections.abc import Collection, Sequence

import numpy as np

from lnfs.selection.arrays import Floats
from lnfs.signature.parts import Marks
from lnfs.tables.feature_table import FeatureTable

_FEATURES = 4
_SAMPLE = 64
_CHECK = 8  # hexadecimal digits
_DISTINCT = 0.8  # a feature with a lower share of different values may be equal in two nodes by chance


def _hashes(values: Floats) -> set[str]:
    """Five digits are the same for both engines, and survive a spreadsheet."""
    whole = values[np.isfinite(values).all(axis=1)].tolist()
    return {hashlib.sha256(" ".join(f"{value + 0.0:.4e}" for value in row).encode()).hexdigest() for row in whole}


def make_marks(names: Sequence[str], values: Floats, selected: Collection[str]) -> Marks:
    """The marks of training ``values``. They use ``selected`` features first, which every later input has."""
    distinct = 1 + np.count_nonzero(np.diff(np.sort(values, axis=0), axis=0) > 0, axis=0)
    telling = np.flatnonzero(distinct >= _DISTINCT * len(values)).tolist()
    columns = sorted(telling, key=lambda column: (names[column] not in selected, names[column]))[:_FEATURES]
    if len(columns) < 2:  # one value could be found from its hash by trying
        return Marks((), "")
    checks = [digest[-_CHECK:] for digest in sorted(_hashes(values[:, columns]))[:_SAMPLE]]
    return Marks(tuple(names[column] for column in columns), " ".join(checks))


def share_found(marks: Marks, table: FeatureTable) -> float | None:
    """The share of the marked training nodes that ``table`` holds, or None if that cannot be told."""
    checks = set(marks.checks.split())
    if not checks or not set(marks.features) <= set(table.names):
        return None
    values = table.values[:, [table.names.index(name) for name in marks.features]]
    return len(checks & {digest[-_CHECK:] for digest in _hashes(values)}) / len(checks)
