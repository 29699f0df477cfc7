"""Our own feature tables on disk: the CSV file, its exclusions, and a JSON file with all that the CSV cannot say."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, astuple, fields
from pathlib import Path

import numpy as np

from lnfs.files import PathLike, replacing, write_csv, write_json
from lnfs.tables.feature_table import SHORT_AXIS, Exclusion, FeatureTable

FORMAT = "lnfs feature table"
FORMAT_VERSION = 1
LEADING_COLUMNS = ("patient", "scan", "node", "class", SHORT_AXIS)


def info_path(path: Path) -> Path:
    """The JSON file beside a feature table."""
    return path.with_name(f"{path.stem}.info.json")


def excluded_path(path: Path) -> Path:
    """The list of exclusions beside a feature table."""
    return path.with_name("excluded.csv" if path.name == "features.csv" else f"{path.stem}.excluded.csv")


def file_digest(path: Path) -> str:
    """The SHA-256 digest that shows whether a table was edited after it was written."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def table_rows(table: FeatureTable) -> list[list[str | float]]:
    """The cells of each row, under `LEADING_COLUMNS` and the feature names."""
    short_axis = np.full(len(table), np.nan) if table.short_axis is None else table.short_axis
    numbers = np.column_stack([short_axis, table.values]).tolist()
    texts = zip(table.patients, table.scans, table.nodes, table.classes, strict=True)
    return [[*text, *row] for text, row in zip(texts, numbers, strict=True)]


def write_exclusions(excluded: Sequence[Exclusion], path: PathLike) -> None:
    """Write one row for each node or column that was left out."""
    write_csv(Path(path), [field.name for field in fields(Exclusion)], map(astuple, excluded))


def write_feature_table(table: FeatureTable, path: PathLike) -> None:
    """Write ``table`` so that `lnfs.load_table` gives it back exactly."""
    path = Path(path)
    with replacing(info_path(path)) as new_info, replacing(path) as new_table:
        write_csv(new_table, [*LEADING_COLUMNS, *table.names], table_rows(table))
        info = {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "sha256": file_digest(new_table),
            "synthetic": table.synthetic,
            "extraction": table.extraction,
            "notes": table.notes,
            "excluded": [asdict(exclusion) for exclusion in table.excluded],
            "features": table.names,
            "has_short_axis": table.short_axis is not None,
            "rows": list(zip(table.patients, table.scans, table.nodes, strict=True)),
            "columns": table.columns,
        }
        write_json(new_info, info)
        write_exclusions(table.excluded, excluded_path(path))
        info_path(path).unlink(missing_ok=True)  # after a crash, the old settings must not describe the new table
