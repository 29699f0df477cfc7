"""Where results go, what is noted beside them, and how they are copied out."""

import shutil
import zipfile
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from lnfs.errors import InputError
from lnfs.files import read_json, replacing, write_json
from lnfs.runs.folder import RECORD, Run
from lnfs.tables.write import info_path

_SOURCE, _FORMAT, _VERSION = "source.json", "lnfs-run-source", 1


def new_folder(parent: Path, kind: str) -> Path:
    """Make a folder such as ``run-2027-03-01-141502``, which no other run has."""
    name = f"{kind}-{datetime.now():%Y-%m-%d-%H%M%S}"
    parent.mkdir(parents=True, exist_ok=True)
    for number in count(1):
        folder = parent / (name if number == 1 else f"{name}-{number}")
        with suppress(FileExistsError):
            folder.mkdir()
            break
    return folder


def remove_if_unused(folder: Path) -> None:
    """Remove a folder of `new_folder` into which nothing was written."""
    with suppress(OSError):
        if {path.name for path in folder.iterdir()} <= {".lock"}:
            shutil.rmtree(folder)


def note_source(run_folder: Path, source: Path | None) -> None:
    """Note the run's input, by which its nodes are found again. None stands for the scene."""
    content = {"format": _FORMAT, "format_version": _VERSION, "source": source and str(source)}
    write_json(run_folder / _SOURCE, content)


def noted_source(run_folder: Path) -> Path | None:
    """The run's input, if it was noted and is still there."""
    if not (run_folder / _SOURCE).exists():
        return None
    source = read_json(run_folder / _SOURCE, _FORMAT, _VERSION).get("source")
    return Path(source) if isinstance(source, str) and Path(source).exists() else None


def is_extracted(source: Path) -> bool:
    """Whether ``source`` is a run or a feature table of ``lnfs``, whose rows name segments but no images."""
    return (source / RECORD).exists() if source.is_dir() else info_path(source).exists()


def images_of(source: Path) -> Path:
    """The input that has the images of ``source``: for a run or its features, that run's input, if it is known."""
    return noted_source(source.parent if source.name == "features.csv" else source) or source


def export(run: Run, destination: Path, name: str | None) -> None:
    """Copy the run's file ``name`` or, with None, all of them as a zip archive."""
    names = [*run.info["files"], RECORD]
    if not run.finished:
        raise InputError(f"{run.folder}: the run has not finished, so there is nothing to export.")
    if name is not None and name not in names:
        raise InputError(f"The run has no file {name!r}. It has {', '.join(names)}.")
    if destination.parent.exists() and destination.parent.samefile(run.folder):
        raise InputError(f"{destination}: this is the run's own folder. Export to another.")
    if absent := [each for each in ([name] if name else names) if not (run.folder / each).is_file()]:
        raise InputError(f"{run.folder / absent[0]}: missing from the run folder.")
    with replacing(destination) as temporary:
        if name:
            shutil.copyfile(run.folder / name, temporary)
        else:
            with zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
                for each in names:
                    archive.write(run.folder / each, each)
