"""Table files as numbered rows of text: CSV and TSV, plain or gzipped, and Excel workbooks."""

import csv
import gzip
import io
import re
import unicodedata
import warnings
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from lnfs.errors import InputError
from lnfs.files import unescape_cell
from lnfs.imaging.formats import file_format
from lnfs.tables.roles import role_of
from lnfs.tables.words import listed

MAX_BYTES = 256 * 2**20
MAX_ROWS = 100_000
MAX_COLUMNS = 20_000
MAX_CELLS = 10_000_000
TOP_ROWS = 30
"""The header is among this many of the first filled rows."""

Row = tuple[int, list[str]]
_SPREADSHEET_ROWS = 2**20
"""A spreadsheet may save this many rows, most of them empty."""
_MISREAD = re.compile(r"[À-ÿ¡-¿]{4}|[£¥³¹¼¾][a-zœŸæêñ]{2}|Ã[¡-¿]")
"""What Cyrillic, Chinese, Polish or a mix with UTF-8 turn into when read as Windows-1252."""
_AS_CSV = "Save the table as CSV or xlsx."


def read_rows(path: Path) -> list[Row]:
    """The rows of the file that hold anything, as (line number, cells without surrounding spaces)."""
    if file_format(path) != "DICOM" or path.suffix.lower() == ".dcm":
        raise InputError(f"{path}: an image, not a table. List it in a table of patient, image and segmentation.")
    data = _read_bytes(path)
    if data.startswith(b"PK\x03\x04"):
        return _workbook_rows(data, path)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path}: an old (.xls) or password-protected Excel workbook. {_AS_CSV}")
    return _filled(_text_rows(_decode(data, path), path), path)


def check_size(rows: int, columns: int, source: object) -> None:
    """Refuse a table that is past the limits."""
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(f"{source}: the table has more than {limit:,} {what}, which is the limit.")


def cell_text(value: object) -> str:
    """A cell of a workbook or a DataFrame as text."""
    if isinstance(value, str):
        return unescape_cell(unicodedata.normalize("NFC", value).strip())
    return "" if value is None else str(value)


def _check_bytes(count: int, path: Path) -> None:
    if count > MAX_BYTES:
        raise InputError(f"{path}: larger than {MAX_BYTES // 2**20} MB unpacked, which is the limit for a table.")


def _read_bytes(path: Path) -> bytes:
    try:
        _check_bytes(path.stat().st_size, path)
        data = path.read_bytes()
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path}: the gzip file is damaged or cut short ({error}).") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    _check_bytes(len(data), path)
    return data


def _decode(data: bytes, path: Path) -> str:
    from charset_normalizer import from_bytes

    # The three encodings that Excel saves. With so small a sample the first that fits is taken, whatever the text.
    match = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=100,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        preemptive_behaviour=False,
    ).best()
    text = str(match)
    if match is None or "\0" in text:
        raise InputError(
            f'{path}: not a table: it is not text in UTF-8, UTF-16 or Windows-1252. Save it as "CSV UTF-8".'
        )
    if match.encoding == "cp1252" and (misread := _MISREAD.search(text)):
        line = text.count("\n", 0, misread.start()) + 1
        raise InputError(f'{path}, line {line}: the file does not say which alphabet it uses. Save it as "CSV UTF-8".')
    return unicodedata.normalize("NFC", text)


def _delimiter(text: str) -> str:
    """The separator under which most of the first lines have the same number of cells."""
    lines = [match[0] for match in islice(re.finditer(r"[^\r\n]+", text), TOP_ROWS)]
    unquoted = [re.sub(r'"[^"]*"', "", line) for line in lines]

    def fit(delimiter: str) -> tuple[int, int]:
        widths = Counter(line.count(delimiter) for line in unquoted)
        return max(((count, width) for width, count in widths.items() if width), default=(0, 0))

    return max("\t;,", key=fit)


def _text_rows(text: str, path: Path) -> Iterator[Row]:
    delimiter, data = _delimiter(text), text.encode()
    if max(data.count(b"\n"), data.count(b"\r")) > _SPREADSHEET_ROWS:
        check_size(_SPREADSHEET_ROWS, 1, path)
    if data.count(delimiter.encode()) > MAX_CELLS:
        check_size(MAX_ROWS, MAX_COLUMNS, path)
    lines = map(
        bytes.decode, data.splitlines(keepends=True)
    )  # str.splitlines would also cut at form feeds and the like
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    escaped = "'" in text
    line = 1
    try:
        for cells in reader:
            stripped = map(str.strip, cells)
            yield line, list(map(unescape_cell, stripped) if escaped else stripped)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: not a table row ({error}). Is a quotation mark left open?") from error


def _filled(rows: Iterable[Row], path: Path) -> list[Row]:
    filled: list[Row] = []
    width = 0
    for row in rows:
        if any(row[1]):
            width = max(width, len(row[1]))
            check_size(len(filled), width, path)
            filled.append(row)
    return filled


def _workbook_rows(data: bytes, path: Path) -> list[Row]:
    try:
        _check_bytes(sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()), path)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no values
            sheets = {
                sheet.title: _filled(enumerate(map(_trimmed, islice(sheet.values, _SPREADSHEET_ROWS)), 1), path)
                for sheet in _visible_sheets(data, saved_values=False)
            }
            if any(cell.startswith("=") for rows in sheets.values() for _, cells in rows for cell in cells):
                for sheet in _visible_sheets(data, saved_values=True):
                    sheets[sheet.title] = _filled(_saved_values(sheet, dict(sheets[sheet.title]), path), path)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(f"{path}: damaged, or not an xlsx workbook ({error}). {_AS_CSV}") from error
    filled = [title for title, rows in sheets.items() if rows]
    titles = [title for title in filled if _has_usual_header(sheets[title])] or filled
    if len(titles) > 1:
        raise InputError(f"{path}: several sheets hold a table: {listed(titles)}. Save the right one as its own file.")
    return _padded(sheets[titles[0]]) if titles else []


def _visible_sheets(data: bytes, saved_values: bool) -> Iterator[Any]:
    import openpyxl

    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=saved_values).worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # many writers state them wrongly
            yield sheet


def _saved_values(sheet: Any, typed: dict[int, list[str]], path: Path) -> Iterator[Row]:
    """The rows with each formula's result. A script that writes a formula, or saves one again, stores no result."""
    for line, cells in enumerate(islice(sheet.rows, _SPREADSHEET_ROWS), 1):
        for cell, text in zip(cells, typed.get(line, ()), strict=False):
            if text and cell.value is None and cell.data_type == "n":
                raise InputError(
                    f"{path}, sheet {sheet.title!r}, cell {cell.coordinate}: a formula without a saved result. "
                    "Open the workbook in a spreadsheet and save it."
                )
        yield line, _trimmed(cell.value for cell in cells)


def _trimmed(values: Iterable[object]) -> list[str]:
    """A row without the empty cells at its end, which a workbook stores if they have a format."""
    cells = ["=" if hasattr(value, "ref") else cell_text(value) for value in values]  # an array formula is an object
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _has_usual_header(rows: list[Row]) -> bool:
    return any(len(cells) > 1 and any(map(role_of, filter(None, cells))) for _, cells in rows[:TOP_ROWS])


def _padded(rows: list[Row]) -> list[Row]:
    width = max(len(cells) for _, cells in rows)
    return [(line, cells + [""] * (width - len(cells))) for line, cells in rows]
