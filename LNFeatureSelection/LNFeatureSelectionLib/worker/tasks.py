"""What the worker can do. Each task takes JSON values and a progress function, and imports only what it needs."""

import hashlib
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

from lnfs.files import PathLike
from lnfs.progress import Progress

_PANEL_INCHES = 3.6
_PANEL_PIXELS = 1200  # enough for a wide panel on a high-density screen


def command(argv: list[str], progress: Progress) -> None:
    """Run ``lnfs`` with these arguments."""
    from lnfs.cli import main

    if status := main(argv, progress):
        sys.exit(status)


def benchmark(argv: list[str], run_folder: str, pictures: str, dark: bool | None, progress: Progress) -> None:
    """Run ``lnfs benchmark``. Unless ``dark`` is None, draw the panel's first plot while the libraries are loaded."""
    from lnfs.runs.folder import open_run

    command(argv, progress)
    if dark is not None:
        draw(run_folder, pictures, "boxplot", open_run(run_folder).targets[:1], dark, progress)


def picture_path(pictures: PathLike, kind: str, subject: str, dark: bool) -> Path:
    """Where `draw` puts a picture."""
    return Path(pictures, hashlib.sha256(ascii((kind, subject, dark)).encode()).hexdigest()[:16] + ".png")


def draw(run_folder: str, pictures: str, kind: str, subjects: list[str], dark: bool, progress: Progress) -> None:
    """Draw, to the panel's size, the ``boxplot`` of each target or the ``distribution`` of each feature."""
    from lnfs.report import draw_boxplot, draw_distribution
    from lnfs.runs.folder import open_run

    run = open_run(run_folder)
    plot = partial(draw_boxplot, run) if kind == "boxplot" else partial(draw_distribution, run.features())
    for done, subject in enumerate(subjects, 1):
        canvas = plot(subject, width=_PANEL_INCHES, dark=dark)
        canvas.save(picture_path(pictures, kind, subject, dark), dpi=round(_PANEL_PIXELS / _PANEL_INCHES))
        progress(subject, done, len(subjects))


def survey(source: str, options: dict[str, Any], progress: Progress) -> dict[str, Any]:
    """What a run would find in a cohort or a feature table, or the ``problem`` with it, and the table's columns."""
    from lnfs.cohort.entries import Cohort
    from lnfs.cohort.read import cohort_source
    from lnfs.errors import InputError
    from lnfs.inputs import InputOptions, open_input
    from lnfs.tables.long_form import widen
    from lnfs.tables.roles import is_diagnostic, is_pyradiomics
    from lnfs.tables.sheet import read_sheet

    found: dict[str, Any] = {"columns": []}
    try:
        tables = filter(Path.is_file, [cohort_source(source), Path(options.get("classes", ""))])
        names = dict.fromkeys(name for table in tables for name in widen(read_sheet(table)).header)
        found["columns"] = [name for name in names if not is_pyradiomics(name) and not is_diagnostic(name)]
        opened = open_input(source, InputOptions(**options))
    except InputError as error:
        return found | {"problem": str(error)}
    if isinstance(opened, Cohort):
        others = dict.fromkeys(name for entry in opened.entries for name in entry.columns)
        scans = {entry.image for entry in opened.entries}
        return found | {"scans": len(scans), "pairing": opened.pairing(), "others": list(others)}
    patients = Counter(name for name, _ in set(zip(opened.classes, opened.patients, strict=True)))
    nodes = Counter(opened.classes)
    unlabelled = nodes.pop("", 0)
    counts = {"nodes": dict(sorted(nodes.items())), "patients": patients, "unlabelled": unlabelled}
    return found | {"features": len(opened.names), "counts": counts, "others": list(opened.columns)}


def demo_study(folder: str, progress: Progress) -> None:
    """Make a study of the synthetic cohort. It gets its name only once it is whole."""
    from lnfs.cohort.study import Study
    from lnfs.cohort.study_import import add_scans, scans_in
    from lnfs.demo.cohort import make_demo

    cohort = make_demo("cohort", progress=progress)  # in the job's own folder
    with tempfile.TemporaryDirectory(prefix=".demo-", dir=Path(folder).parent) as unfinished:
        study = Study.create(Path(unfinished, "study"))
        add_scans(study, scans_in(cohort), progress)
        study.folder.rename(folder)
