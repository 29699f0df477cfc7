"""Taking a folder for a run, without losing anything in it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from lnfs.errors import InputError
from lnfs.files import write_json
from lnfs.runs import summaries
from lnfs.runs.folder import PARTIAL, RECORD, open_run
from lnfs.runs.records import RECORDS

_LOCK = ".lock"
_TABLES = ("features", "excluded", *summaries.ALWAYS, *summaries.HELD_OUT, *RECORDS)
_OUTPUTS = (*(f"{name}.csv" for name in _TABLES), "features.info.json", "report.html")
_PLOTS = tuple(f"{kind}_*.{suffix}" for kind in ("boxplot", "curve") for suffix in ("png", "svg"))


def _outputs(folder: Path) -> list[Path]:
    return sorted(path for pattern in (*_OUTPUTS, *_PLOTS) for path in folder.glob(pattern))


def _check_free(folder: Path) -> None:
    advice = "Choose another folder, or pass --overwrite (in Python, overwrite=True)."
    if (folder / RECORD).exists():
        if open_run(folder).finished:
            raise InputError(f"{folder}: holds a finished run. {advice}")
    elif foreign := [*_outputs(folder), *folder.glob(PARTIAL)]:
        raise InputError(f"{foreign[0]}: exists and would be replaced by the run. {advice}")


@contextmanager
def claim(folder: Path, overwrite: bool) -> Iterator[None]:
    """Keep other runs out of ``folder``. Refuses one with a finished run, or with files that a run would replace."""
    if folder.is_file():
        raise InputError(f"{folder}: is a file, but a run needs a folder.")
    new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / _LOCK, timeout=0)
    try:
        lock.acquire()
    except Timeout as error:
        raise InputError(f"{folder}: another run is writing here. Wait for it, or choose another folder.") from error
    try:
        if not overwrite:
            _check_free(folder)
        yield
    finally:
        lock.release()
        if new and all(path.name == _LOCK for path in folder.iterdir()):  # the input was refused
            shutil.rmtree(folder, ignore_errors=True)


def begin(folder: Path, record: dict[str, Any]) -> None:
    """Mark the run as unfinished and remove an earlier run's results. Checkpoints stay, and so does the input."""
    write_json(folder / RECORD, record)
    half_written = [path for pattern in (*_OUTPUTS, *_PLOTS, RECORD) for path in folder.glob(f".????????.{pattern}")]
    for path in [*_outputs(folder), *half_written, *folder.glob(f"{PARTIAL}/*.csv")]:
        if not path.name.startswith(("features.", "excluded.")):
            path.unlink()


def list_files(folder: Path) -> list[str]:
    """The names of the run's files."""
    return [path.name for path in _outputs(folder)]


def finish(folder: Path, record: dict[str, Any]) -> None:
    """Mark the run as finished. This is the last write, so a run that stopped earlier never looks complete."""
    write_json(folder / RECORD, record | {"files": list_files(folder)})
    shutil.rmtree(folder / PARTIAL, ignore_errors=True)
