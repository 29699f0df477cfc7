"""Knowing training nodes again without storing them.

A model keeps one hash of all its nodes together, and a 32-bit check value for each of a sample. A check value is a hash
of a few rounded features and is too short to give them back. The order of the rows changes neither.
"""

import hashlib
from collections.abc import Sequence
from itertools import compress

import numpy as np

from lnfs.signature.parts import Marks
from lnfs.tables.feature_table import FeatureTable

_FEATURES = 3  # fewer could be found from their hash by trying
_SAMPLE = 64
_CHECK = 8  # hexadecimal digits
_DISTINCT = 0.8  # a feature with a lower share of different values may be equal in two nodes by chance


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _rounded(table: FeatureTable, names: Sequence[str]) -> list[str]:
    """Each row as text. Five digits are the same for both engines, and survive a spreadsheet."""
    position = {name: at for at, name in enumerate(table.names)}
    rows = table.values[:, [position[name] for name in names]].tolist()
    return [" ".join(f"{value + 0.0:.4e}" for value in row) for row in rows]


def _hashes(table: FeatureTable, names: Sequence[str]) -> list[str]:
    return sorted({_hash(row) for row in _rounded(table, names) if "nan" not in row})


def _whole(table: FeatureTable, selected: Sequence[str]) -> str:
    rows = zip(table.classes, _rounded(table, selected), strict=True)
    return _hash("\n".join(sorted(map(" ".join, rows))))[: 2 * _CHECK]


def make_marks(table: FeatureTable, selected: Sequence[str]) -> Marks:
    """The marks of a training table. They use ``selected`` features first, which every later input has."""
    distinct = 1 + np.count_nonzero(np.diff(np.sort(table.values, axis=0), axis=0) > 0, axis=0)
    telling = compress(table.names, distinct >= _DISTINCT * len(table))
    first = set(selected)
    names = tuple(sorted(telling, key=lambda name: (name not in first, name))[:_FEATURES])
    if len(names) < _FEATURES:
        return Marks(_whole(table, selected), (), "")
    return Marks(_whole(table, selected), names, " ".join(found[-_CHECK:] for found in _hashes(table, names)[:_SAMPLE]))


def share_found(marks: Marks, table: FeatureTable, selected: Sequence[str]) -> float | None:
    """The share of the marked training nodes that ``table`` holds, or None if that cannot be told."""
    checks = set(marks.checks.split())
    if not checks or not set(marks.features) <= set(table.names):
        return 1 if marks.whole == _whole(table, selected) else None
    return len(checks & {found[-_CHECK:] for found in _hashes(table, marks.features)}) / len(checks)
