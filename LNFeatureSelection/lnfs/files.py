"""Writing files whole or not at all, and reading back those that we wrote."""

import csv
import json
import os
import re
import time
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any

from lnfs.errors import InputError

PathLike = str | os.PathLike[str]
LINE_END = "\r\n"

# A spreadsheet runs a cell that starts like this as a formula. Leading quotes count, so that escaping can be undone.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def _replace(source: Path, target: Path) -> None:
    """Windows refuses while a reader, such as the panel or a virus scanner, has ``target`` open: wait a second."""
    for _ in range(10):
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(0.1)
    source.replace(target)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path, with the same suffixes, that takes the place of ``path`` once it is fully written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{uuid.uuid4().hex[:8]}.{path.name}")
    try:
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        _replace(temporary, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        temporary.unlink(missing_ok=True)


def escape_cell(text: str) -> str:
    """Keep ``text`` from being run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unescape_cell(text: str) -> str:
    """Undo `escape_cell`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def _cell(value: object) -> object:
    if isinstance(value, str):
        return escape_cell(value)
    return "" if value != value else value


class _Echo:
    """A file whose ``write`` hands the text back, as ``csv.writer`` does in turn."""

    def write(self, text: str) -> str:
        return text


_LINES = csv.writer(_Echo(), lineterminator=LINE_END)


def csv_text(cells: Iterable[object]) -> str:
    """Cells as CSV at full precision, no line end. None and NaN are empty, and text stays text in a spreadsheet."""
    return str(_LINES.writerow([_cell(cell) for cell in cells])).removesuffix(LINE_END)


def write_text(path: Path, pieces: Iterable[str]) -> None:
    """Write UTF-8 text, with its line ends as they are."""
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        file.writelines(pieces)


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Write a table as `csv_text`."""
    write_text(path, (csv_text(row) + LINE_END for row in chain([header], rows)))


def read_csv(path: Path) -> list[dict[str, str]]:
    """Read a file made by `write_csv`. Raises ValueError for a damaged one."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        try:
            header, *rows = ([unescape_cell(cell) for cell in row] for row in csv.reader(file))
        except csv.Error as error:
            raise ValueError(error) from error
    return [dict(zip(header, row, strict=True)) for row in rows]


def write_json(path: Path, content: Mapping[str, Any]) -> None:
    """Write indented UTF-8 JSON."""
    write_text(path, [json.dumps(content, indent=2, ensure_ascii=False, allow_nan=False), "\n"])


def read_json(path: Path, kind: str, version: int) -> dict[str, Any]:
    """Read a JSON file whose ``format`` is ``kind`` and whose ``format_version`` is at most ``version``."""
    try:
        content = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: damaged, not valid JSON ({error}).") from error
    if not isinstance(content, dict) or content.get("format") != kind:
        raise InputError(f'{path}: not a file of this kind: its "format" should be "{kind}".')
    found = content.get("format_version")
    if type(found) is not int or found < 1:
        raise InputError(f'{path}: damaged, "format_version" is {found!r}.')
    if found > version:
        raise InputError(
            f"{path}: written by a newer LNFeatureSelection (format version {found}; this one reads up to {version}). "
            "Update LNFeatureSelection to open it."
        )
    return content
