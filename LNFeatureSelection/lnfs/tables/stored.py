"""Reading back the tables of `lnfs.tables.write`, as written or after the user has edited them."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from lnfs.cohort.classes import read_classes
from lnfs.cohort.patients import unify
from lnfs.errors import InputError
from lnfs.files import csv_text, read_csv, read_json
from lnfs.tables.feature_table import SHORT_AXIS, Exclusion, FeatureTable
from lnfs.tables.options import InputOptions
from lnfs.tables.read import build_table
from lnfs.tables.sheet import Sheet
from lnfs.tables.words import counted, identifier_key
from lnfs.tables.write import FORMAT, FORMAT_VERSION, LEADING_COLUMNS, file_digest, info_path, table_rows


def read_untouched(path: Path) -> FeatureTable | None:
    """The table at ``path``, if we wrote it and it has not changed since."""
    described = _read_info(path)
    if described is None or described[0]["sha256"] != file_digest(path):
        return None
    info, table = described
    rows = read_csv(path)
    if len(rows) != len(table) or (rows and list(rows[0]) != [*LEADING_COLUMNS, *table.names]):
        raise _damaged(path)
    names = (SHORT_AXIS, *table.names)
    numbers = np.array([[float(row[name] or "nan") for name in names] for row in rows]).reshape(-1, len(names))
    patients, scans, nodes, classes = (tuple(row[name] for row in rows) for name in LEADING_COLUMNS[:4])
    short_axis = numbers[:, 0].copy() if info["has_short_axis"] else None
    table = replace(table, patients=patients, scans=scans, nodes=nodes, classes=classes)
    return replace(table, values=numbers[:, 1:].copy(), short_axis=short_axis)


def is_replaceable(path: Path) -> bool:
    """Whether no work of the user's would be lost with the file: it is absent, empty, or as we wrote it."""
    if not path.exists():
        return True
    if info_path(path).exists():
        with suppress(InputError):
            return read_json(info_path(path), FORMAT, FORMAT_VERSION).get("sha256") == file_digest(path)
    ours = csv_text(LEADING_COLUMNS).encode()
    with path.open("rb") as file:  # an extraction that was stopped may have left its table without the record
        return file.read(len(ours)) in (ours, b"")


def read_edited(path: Path, sheet: Sheet, options: InputOptions) -> FeatureTable | None:
    """The table in ``sheet`` with the record of its extraction, if it is an edited copy of one that we wrote."""
    described = _read_info(path)
    if described is None or not {"patient", "scan", "node"} <= set(sheet.header):
        return None
    written = described[1]
    old = _row_keys(written.patients, written.scans, written.nodes)
    new = _row_keys(*(sheet.columns[name] for name in LEADING_COLUMNS[:3]))
    if not set(written.names) & set(sheet.header) or not {key[1:] for key in old} & {key[1:] for key in new}:
        return None
    counts = Counter(old)
    row_of = {key: row for row, key in enumerate(old) if counts[key] == 1}
    columns = {
        name: tuple(cells[row_of[key]] if key in row_of else "" for key in new)
        for name, cells in written.columns.items()
    }
    change = "" if len(new) == len(old) else f": it had {counted(len(old), 'row')} and has {len(new):,}"
    note = f"The feature table was edited after it was written{change}."
    return _rebuilt(sheet, replace(written, columns=columns, notes=(*written.notes, note)), options)


def with_options(table: FeatureTable, options: InputOptions, source: str) -> FeatureTable:
    """``table`` itself, unless the options change it or its patients and classes are not in order."""
    changes = options.class_column or options.patient_column or options.include or options.classes
    if len(table) and (changes or not (all(table.patients) or options.for_prediction)):
        return _reread(table, options, source)
    patients = unify(table.patients)
    classes = read_classes(table.classes, [f"{source}, node {number}" for number in range(1, len(table) + 1)])
    in_order = (patients, classes) == (table.patients, table.classes)
    return table if in_order else replace(table, patients=patients, classes=classes)


def _reread(table: FeatureTable, options: InputOptions, source: str) -> FeatureTable:
    """``table`` as it would be read from a file with these options."""
    rows = [list(map(str, row)) for row in table_rows(table)]
    sheet = Sheet(source, (*LEADING_COLUMNS, *table.names), rows, tuple(range(1, len(rows) + 1)), "node")
    return _rebuilt(sheet, table, options)


def _rebuilt(sheet: Sheet, origin: FeatureTable, options: InputOptions) -> FeatureTable:
    carried = {name: cells for name, cells in origin.columns.items() if name not in sheet.header}
    columns = sheet.columns | carried
    wider = replace(sheet, header=tuple(columns), rows=list(zip(*columns.values(), strict=True)))
    own = {f"{role}_column": role for role in ("class", "patient") if any(sheet.columns.get(role, ()))}
    if options.classes:
        own.pop("class_column", None)
    unset: dict[str, Any] = {option: name for option, name in own.items() if getattr(options, option) is None}
    table = build_table(wider, replace(options, **unset), origin.names)
    earlier = [left for left in origin.excluded if left.kind == "node" or left.name not in table.names]
    return replace(
        table,
        excluded=(*earlier, *(left for left in table.excluded if left.kind == "node" or left.name not in carried)),
        notes=tuple(dict.fromkeys((*origin.notes, *table.notes))),
        extraction=origin.extraction,
        synthetic=origin.synthetic,
    )


def _row_keys(*columns: tuple[str, ...]) -> list[tuple[str, ...]]:
    return list(zip(*(map(identifier_key, cells) for cells in columns), strict=True))


def _damaged(path: Path) -> InputError:
    return InputError(f"{info_path(path)}: damaged. Extract again, or remove it to read {path.name} as a plain table.")


def _texts(values: object, count: int | None = None) -> tuple[str, ...]:
    if not isinstance(values, list) or not all(isinstance(v, str) for v in values) or count not in (None, len(values)):
        raise TypeError
    return tuple(values)


def _read_info(path: Path) -> tuple[dict[str, Any], FeatureTable] | None:
    """The JSON file beside ``path``, and the table that it describes, without classes and numbers."""
    if not (path.is_file() and info_path(path).is_file()):
        return None
    info = read_json(info_path(path), FORMAT, FORMAT_VERSION)
    try:
        kinds = {"sha256": str, "synthetic": bool, "has_short_axis": bool, "extraction": dict | None, "columns": dict}
        if not all(isinstance(info[key], kind) for key, kind in kinds.items()):
            raise TypeError
        rows = [_texts(row, 3) for row in info["rows"]]
        excluded = tuple(Exclusion(**exclusion) for exclusion in info["excluded"])
        _texts([value for exclusion in info["excluded"] for value in exclusion.values()])
        return info, FeatureTable(
            patients=tuple(row[0] for row in rows),
            scans=tuple(row[1] for row in rows),
            nodes=tuple(row[2] for row in rows),
            classes=(),
            names=_texts(info["features"]),
            values=np.empty((0, 0)),
            columns={name: _texts(cells, len(rows)) for name, cells in info["columns"].items()},
            excluded=excluded,
            notes=_texts(info["notes"]),
            extraction=info["extraction"],
            synthetic=info["synthetic"],
        )
    except (KeyError, TypeError) as error:
        raise _damaged(path) from error
