"""Cells as numbers, with decimal points or decimal commas."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from lnfs.errors import InputError
from lnfs.tables.sheet import Sheet
from lnfs.tables.words import fold, is_missing, listed

# 1.234 and 1,234 are each a little over one or a little over a thousand; any other fraction shows its decimal mark.
_EITHER = r"[-+]?[1-9]\d{0,2}%s\d{3}$"
_FRACTION = r"[-+]?\d*%s\d+(?:[eE][-+]?\d+)?$"
_GROUPED = r"[-+]?[1-9]\d{0,2}(?:[%s '’]\d{3})+%s\d+$"
_SHOWS = {
    mark: re.compile(rf"(?m)^(?:(?!{_EITHER % escaped}){_FRACTION % escaped}|{_GROUPED % (other, escaped)})")
    for mark, escaped, other in ((".", r"\.", ","), (",", ",", "."))
}
_AMBIGUOUS = re.compile("(?m)^" + _EITHER % "[.,]")
_GROUPED_FRACTION = re.compile(f"{_GROUPED % (',', '[.]')}|{_GROUPED % ('.', ',')}")
_NEGLIGIBLE_IMAGINARY_PART = 1e-9


class Numbers:
    """Reads the columns of a sheet as numbers. The columns ``names`` together show which decimal mark is in use."""

    def __init__(self, sheet: Sheet, names: Sequence[str]) -> None:
        self._sheet = sheet
        self._parsed: dict[str, tuple[NDArray[np.float64], list[int]]] = {}
        self._texts = {name: "\n".join(sheet.columns[name]) for name in names}
        commas = any("," in text and _SHOWS[","].search(text) for text in self._texts.values())
        points = not commas or any("." in text and _SHOWS["."].search(text) for text in self._texts.values())
        self._unclear_marks = "," * points + "." * commas

    def is_numeric(self, name: str) -> bool:
        """Whether the column holds numbers, and no fewer than cells of text."""
        values, wrong = self._parse(name)
        return max(len(wrong), 1) <= int(np.count_nonzero(~np.isnan(values)))

    def read(self, name: str) -> NDArray[np.float64]:
        """The column, with NaN where a value is missing. A cell that is no number, or either of two, is refused."""
        text = self._texts[name]
        if any(mark in text for mark in self._unclear_marks) and _AMBIGUOUS.search(text):
            for row, cell in enumerate(self._sheet.columns[name]):
                if _AMBIGUOUS.match(cell) and cell[-4] in self._unclear_marks:
                    raise InputError(
                        f"{self._sheet.place(row)}, column {name!r}: {cell!r} could mean {cell.replace(',', '.')} or "
                        f"{cell[:-4]}{cell[-3:]}. Save the table with one decimal mark and no thousands separators."
                    )
        values, wrong = self._parse(name)
        if wrong:
            self._refuse(name, wrong[0], len(wrong))
        return values

    def _parse(self, name: str) -> tuple[NDArray[np.float64], list[int]]:
        """The column's values, and the rows that hold text."""
        if name not in self._parsed:
            self._parsed[name] = _parse(self._sheet.columns[name], self._texts[name])
        return self._parsed[name]

    def _refuse(self, name: str, row: int, count: int) -> None:
        cell = self._sheet.columns[name][row]
        if re.fullmatch(r"-?\d+([.,]\d{3}){2,}", cell):
            advice = "A spreadsheet may have taken its decimal mark for a thousands separator: use the original file."
        elif count == len(self._sheet.rows):
            advice = "The whole column is text: are the columns shifted, or units typed beside the numbers?"
        else:
            advice = "Correct it, or empty the cell if the value is missing."
        raise InputError(f"{self._sheet.place(row)}, column {name!r}: {listed([cell])} is not a number. {advice}")


def _parse(cells: Sequence[str], text: str) -> tuple[NDArray[np.float64], list[int]]:
    if "_" not in text:  # Python reads 1_2 as 12
        with suppress(ValueError):
            plain = [cell.replace(",", ".") or "nan" for cell in cells] if "," in text or "" in cells else cells
            return np.fromiter(map(float, plain), np.float64, len(cells)), []
    numbers = [_number(cell) for cell in cells]
    return np.array(numbers, np.float64), [row for row, number in enumerate(numbers) if number is None]


def _number(cell: str) -> float | None:
    """The value of a cell, NaN if it is missing, None if it is text."""
    if "_" in cell:
        return None
    with suppress(ValueError):
        return float(cell)
    if is_missing(cell):
        return math.nan
    text = fold(cell)
    if _GROUPED_FRACTION.match(text):
        text = re.sub(r"[., '’](?=.*[.,])", "", text)
    elif re.fullmatch(r"[-+]?\d{1,3}([ '’]\d{3})+", text):
        text = re.sub("[ '’]", "", text)
    text = text.replace(",", ".")
    with suppress(ValueError):
        return float(text)
    if re.fullmatch(r"\(.*\dj\)", text):  # pyradiomics gives complex axis lengths for some fragmented masks
        with suppress(ValueError):
            value = complex(text)
            return value.real if abs(value.imag) <= _NEGLIGIBLE_IMAGINARY_PART * abs(value.real) else math.nan
    return None
