"""Telling patients apart, so that none ends up on both sides of a fold."""

import re
from collections.abc import Sequence

from lnfs.errors import InputError
from lnfs.tables.words import fold, is_missing
from lnfs.tables.words import identifier_key as patient_key

__all__ = ["patient_key", "read_patients", "unify"]

_DITTO = ('"', "''", "〃", "”", "ditto", "dito", "same", "s.o.")


def unify(cells: Sequence[str]) -> tuple[str, ...]:
    """``cells`` with each identifier spelt as where it first occurs."""
    first: dict[str, str] = {}
    spelling = {cell: first.setdefault(patient_key(cell), cell) for cell in dict.fromkeys(cells)}
    return tuple(spelling[cell] for cell in cells)


def read_patients(cells: Sequence[str], places: Sequence[str]) -> tuple[str, ...]:
    """The patient of each row. A row without one is refused."""
    for cell in dict.fromkeys(cells):
        if is_missing(cell) or fold(cell) in _DITTO or "\n" in cell:
            cause = "the row has no patient. Fill it in on every row, also where it is the same as above"
        elif re.fullmatch(r"\d([.,]\d{1,5})?E\+\d\d", cell):
            cause = f"a spreadsheet has rounded the patient number to {cell}. Format that column as text"
        else:
            continue
        raise InputError(f"{places[cells.index(cell)]}: {cause}.")
    return unify(cells)
