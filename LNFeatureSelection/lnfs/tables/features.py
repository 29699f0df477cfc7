"""Deciding which columns of a sheet are features."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

import numpy as np
from numpy.typing import NDArray

from lnfs.errors import InputError
from lnfs.tables.feature_table import Exclusion
from lnfs.tables.identity import mask_value_column
from lnfs.tables.numbers import Numbers
from lnfs.tables.roles import is_bookkeeping, is_diagnostic, is_pyradiomics
from lnfs.tables.sheet import Sheet
from lnfs.tables.spelling import usual_spelling
from lnfs.tables.words import counted, fold, is_missing, listed

_NOT_RADIOMIC = "not a pyradiomics feature"


@dataclass
class Features:
    """The features of a sheet by name, and what became of the other columns."""

    values: dict[str, NDArray[np.float64]] = field(default_factory=dict)
    excluded: list[Exclusion] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_features(
    sheet: Sheet,
    numbers: Numbers,
    taken: Collection[str],
    include: Sequence[str],
    known: Collection[str],
    joined: Collection[str],
) -> Features:
    """Sort the columns that are not ``taken`` into features and the rest.

    ``known`` are features for certain. ``joined`` came with the classes, and are features only if included.
    """
    free = [name for name in sheet.header if name not in taken]
    patterns = [wanted for wanted in include if "*" in wanted and wanted not in sheet.header]
    matched = {name for pattern in patterns for name in _matching(sheet, pattern)}
    included = {_included(sheet, free, wanted) for wanted in include if wanted not in patterns}
    radiomic = {name for name in free if is_pyradiomics(name)}
    certain = radiomic | included | set(known)
    found = Features()
    for name in free:
        on_request = (bool(radiomic or known) or name in joined) and name not in matched
        outcome = numbers.read(name) if name in certain else _judge(sheet, numbers, name, on_request)
        if isinstance(outcome, str):
            found.excluded.append(Exclusion("column", name, outcome))
        elif not np.isfinite(outcome).any() and name not in known:
            found.excluded.append(Exclusion("column", name, "no values"))
        else:
            found.values[name] = outcome
    if not found.values:
        raise InputError(f"{sheet.source}: no column holds features. The columns are {listed(sheet.header)}.")
    _check_rows_are_whole(sheet, found.values)
    found.values = dict(zip(_spellings(sheet, found.values, known), found.values.values(), strict=True))
    if infinite := sum(int(np.isinf(column).sum()) for column in found.values.values()):
        found.values = {name: np.where(np.isinf(column), np.nan, column) for name, column in found.values.items()}
        found.notes.append(f"Taken as missing: {counted(infinite, 'infinite value')}.")
    if others := [exclusion.name for exclusion in found.excluded if exclusion.reason == _NOT_RADIOMIC]:
        found.notes.append(f"Numeric columns left out, unless --include names them: {listed(others)}.")
    return found


def _judge(sheet: Sheet, numbers: Numbers, name: str, on_request: bool) -> NDArray[np.float64] | str:
    """The values of a column that is a feature, or the reason why it is none."""
    if is_diagnostic(name):
        return "diagnostics"
    if name in sheet.roles:
        if name == mask_value_column(sheet):
            return "mask value"
        return "class-like column" if sheet.roles[name] == "class" else "identifier"
    if not numbers.is_numeric(name):
        return "no values" if all(map(is_missing, sheet.columns[name])) else "text"
    if is_bookkeeping(name) and not any(mark in cell.rstrip("0")[:-1] for cell in sheet.columns[name] for mark in ".,"):
        return "identifier"
    if on_request:
        return _NOT_RADIOMIC
    values = numbers.read(name)
    return "row number" if _counts_rows(values) else values


def _counts_rows(values: NDArray[np.float64]) -> bool:
    """Whether these are the numbers 1 to n in any order, or whole numbers that rise through a long table."""
    if len(values) < 5 or not np.isfinite(values).all() or (values != np.round(values)).any():
        return False
    return bool((np.diff(np.sort(values)) == 1).all() or (len(values) >= 20 and (np.diff(values) > 0).all()))


def _matching(sheet: Sheet, pattern: str) -> list[str]:
    names = [name for name in sheet.header if fnmatchcase(fold(name), fold(pattern).replace("[", "[[]"))]
    if not names:
        raise InputError(f"{sheet.source}: no column matches {pattern!r}.")
    return names


def _included(sheet: Sheet, free: Collection[str], wanted: str) -> str:
    name = sheet.named(wanted)
    if name not in free or sheet.roles.get(name) in ("patient", "identifier") or is_diagnostic(name):
        raise InputError(
            f"{sheet.source}: {name!r} cannot be a feature: classes, identifiers, diagnostics "
            "and the short axis, which is a baseline, never are."
        )
    return name


def _spellings(sheet: Sheet, names: Collection[str], known: Collection[str]) -> list[str]:
    usual = [name if name in known else usual_spelling(name) for name in names]
    counts = Counter(usual)
    if twins := [name for name, spelling in zip(names, usual, strict=True) if counts[spelling] > 1]:
        raise InputError(f"{sheet.source}: {listed(twins)} name the same feature. Remove the extra columns.")
    return usual


def _check_rows_are_whole(sheet: Sheet, features: Collection[str]) -> None:
    last = max(at for at, name in enumerate(sheet.header) if name in features)
    for row, count in sheet.ragged:
        only_the_last_row = row == len(sheet.rows) - 1 and len(sheet.ragged) == 1
        if count <= last or (only_the_last_row and count < len(sheet.header)):
            raise InputError(
                f"{sheet.place(row)}: {count} cells, but the header names {len(sheet.header)} columns. "
                "Is the file cut short, or a cell left out?"
            )
