"""Any table as a header and rows of text, however it was saved."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any

from lnfs.errors import InputError
from lnfs.files import PathLike
from lnfs.tables.formats import TOP_ROWS, Row, cell_text, check_size, read_rows
from lnfs.tables.roles import Role, is_pyradiomics, is_unnamed, role_of
from lnfs.tables.words import fold, listed, looks_like_number, name_key

_UNIT = re.compile(r"[(\[]?([mc]m\^?[23]?|ml|cc|hu|%|-|a\.?u\.?|units?|voxels?|years?|kg|)[)\]]?")
_SUMMARY = re.compile(r"((grand )?totals?|sum|summe|gesamt|mean|average|median):?")


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table of text. Column names are unique, and every row is as long as the header."""

    source: str
    """The file's path, for messages."""
    header: tuple[str, ...]
    rows: Sequence[Sequence[str]]
    lines: tuple[int, ...]
    """The line on which each row starts, from 1."""
    unit: str = "line"
    """What ``lines`` count."""
    ragged: tuple[tuple[int, int], ...] = ()
    """(row, number of cells) of each row that was shorter than the header."""

    def place(self, row: int) -> str:
        """Where a row stands, for messages."""
        return f"{self.source}, {self.unit} {self.lines[row]}"

    @cached_property
    def places(self) -> list[str]:
        """Where each row stands."""
        return [self.place(row) for row in range(len(self.rows))]

    @cached_property
    def columns(self) -> dict[str, tuple[str, ...]]:
        """The cells of each column, by its name."""
        return dict(zip(self.header, zip(*self.rows, strict=True), strict=True))

    @cached_property
    def roles(self) -> dict[str, Role]:
        """The role of each column that has a usual name."""
        return {name: role for name in self.header if (role := role_of(name))}

    def having(self, role: Role) -> list[str]:
        """The columns that hold anything and are named as this role usually is."""
        return [name for name, found in self.roles.items() if found == role and any(self.columns[name])]

    def named(self, wanted: str) -> str:
        """The column that the user means by ``wanted``."""
        if wanted in self.header:
            return wanted
        found = [name for name in self.header if name_key(name) == name_key(wanted)]
        if len(found) == 1:
            return found[0]
        near = found or get_close_matches(wanted, self.header)
        hint = f"Did you mean {listed(near)}?" if near else f"The columns are {listed(self.header)}."
        raise InputError(f"{self.source}: no column is named {wanted!r}. {hint}")


def read_sheet(path: PathLike) -> Sheet:
    """Read a CSV, TSV, gzipped or xlsx table, leaving out title rows, a row of units and empty rows."""
    rows = read_rows(Path(path).expanduser())
    if not rows:
        raise InputError(f"{path}: the file is empty.")
    start = _header_row(rows[:TOP_ROWS])
    header = rows[start][1]
    body = [row for row in rows[start + 1 :] if row[1] != header and row[1] != ["```"]]  # files joined end to end
    if body and all(_UNIT.fullmatch(fold(cell)) for cell in body[0][1]):
        del body[0]
    return make_sheet(str(path), header, body)


def is_frame(source: object) -> bool:
    """Whether this is a pandas DataFrame."""
    return hasattr(source, "columns") and hasattr(source, "notna")


def frame_sheet(frame: Any) -> Sheet:
    """The sheet of a pandas DataFrame. Its index comes first, unless that merely counts the rows."""
    check_size(len(frame), len(frame.columns), "the DataFrame")
    header = [cell_text(name) for name in frame.columns]
    rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    index = frame.index
    for level, name in enumerate(index.names):
        labels = index.get_level_values(level)
        if cell_text(name) not in header and (name is not None or labels.dtype.kind not in "iu"):
            header.insert(0, cell_text(name))
            rows = [[label, *row] for label, row in zip(labels, rows, strict=True)]
    return make_sheet("the DataFrame", header, [(at, list(map(cell_text, row))) for at, row in enumerate(rows)], "row")


def make_sheet(source: str, header: Sequence[str], body: Sequence[Row], unit: str = "line") -> Sheet:
    """Check that the rows fit the header, and name the columns that have no name as pandas does."""
    if not body:
        raise InputError(f"{source}: the table has no rows below its header ({listed(header)}).")
    width = len(header)
    rows: list[list[str]] = []
    ragged = []
    for line, cells in body:
        if any(cells[width:]):
            raise InputError(
                f"{source}, {unit} {line}: {len(cells)} cells, but the header names {width} columns. "
                "Does a cell hold a separator or a decimal comma without quotation marks?"
            )
        if len(cells) < width:
            ragged.append((len(rows), len(cells)))
        rows.append(cells if len(cells) == width else (cells + [""] * width)[:width])
    kept = [at for at, name in enumerate(header) if not is_unnamed(name) or any(row[at] for row in rows)]
    if len(kept) < width:
        rows = [[row[at] for at in kept] for row in rows]
        ragged = [(row, sum(at < count for at in kept)) for row, count in ragged]
    names = tuple(" ".join(header[at].split()) or f"Unnamed: {at}" for at in kept)
    if not any(map(is_pyradiomics, names)) and sum(is_pyradiomics(row[0]) for row in rows[:200] if row) > 5:
        raise InputError(f"{source}: the features run down the first column. Transpose it: one row for each node.")
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"{source}: several columns are named {listed(repeated)}. Rename or remove the extra ones.")
    sheet = Sheet(source, names, rows, tuple(line for line, _ in body), unit, tuple(ragged))
    first = next(filter(None, rows[-1]), "")
    if _SUMMARY.fullmatch(fold(first)) and not all(rows[-1]) and not any(first in row for row in rows[:-1]):
        raise InputError(f"{sheet.place(-1)}: {first!r} starts a row of totals, not a node. Remove that row.")
    return sheet


def _header_row(top: Sequence[Row]) -> int:
    """Of the wide rows above the first row with numbers, the one with most usual column names."""
    filled = [[cell for cell in cells if cell] for _, cells in top]
    widest = max(map(len, filled))
    wide = [at for at, cells in enumerate(filled) if 2 * len(cells) >= widest and len(cells) > (widest > 2)]

    def usual(at: int) -> int:
        return sum(role_of(cell) is not None or is_pyradiomics(cell) for cell in set(filled[at]))

    best, most = wide[0], 0
    for at in wide:
        if any(map(looks_like_number, filled[at])) and len(filled[at]) == widest:
            break
        if (count := usual(at)) > most:
            best, most = at, count
    return best
