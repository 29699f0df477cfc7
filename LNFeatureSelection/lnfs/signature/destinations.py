"""Where a model and its predictions may be written."""

import os
from collections.abc import Iterable
from pathlib import Path

from lnfs.cohort.entries import Cohort
from lnfs.cohort.read import cohort_source
from lnfs.errors import InputError
from lnfs.files import csv_text
from lnfs.tables.write import excluded_path, info_path

LEADING_COLUMNS = ("patient", "scan", "node", "probability", "predicted")


def summary_path(path: Path) -> Path:
    """The JSON file beside a table of predictions."""
    return path.with_name(f"{path.stem}.summary.json")


def input_files(*sources: object) -> tuple[Path, ...]:
    """The tables and records that are read for ``sources``, or that belong with them."""
    paths = [source.source if isinstance(source, Cohort) else source for source in sources]
    files = []
    for path in (cohort_source(path).absolute() for path in paths if isinstance(path, str | os.PathLike)):
        if path.is_file():
            files += [path, path.with_name("run.json"), path.with_name("study.json")]
            files += [info_path(path), excluded_path(path)] * info_path(path).exists()
    return tuple(files)


def _check(what: str, suffix: str, path: Path, written: Iterable[Path], inputs: Iterable[Path]) -> None:
    for file in filter(Path.exists, written):
        if any(given.exists() and file.samefile(given) for given in inputs):
            raise InputError(f"{file}: this file is part of the input. Choose another name for the {what}.")
    if path.is_dir() or path.suffix.lower() != suffix:
        raise InputError(f"{path}: the {what} must go to a file whose name ends in {suffix}.")


def check_model_destination(path: Path, inputs: Iterable[Path], overwrite: bool) -> None:
    """Refuse a path at which a model would replace an input or, unasked, any file."""
    _check("model", ".json", path, [path], inputs)
    if path.exists() and path.stat().st_size and not overwrite:
        raise InputError(f"{path}: this file exists. Choose another name, or replace it with --overwrite.")


def check_predictions_destination(path: Path, inputs: Iterable[Path], overwrite: bool) -> None:
    """Refuse a path at which predictions would replace an input or, unasked, anything but earlier predictions."""
    written = [path, summary_path(path), excluded_path(path)] if path.name else []
    _check("predictions", ".csv", path, written, inputs)
    if path.exists() and not overwrite:
        ours = csv_text(LEADING_COLUMNS).encode()
        with path.open("rb") as file:
            if file.read(len(ours)) not in (ours, b""):
                raise InputError(
                    f"{path}: this file exists and holds no predictions. "
                    "Choose another name, or replace it with --overwrite."
                )
