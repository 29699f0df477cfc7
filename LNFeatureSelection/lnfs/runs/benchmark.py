"""`benchmark` and `repeat`, as Python calls them."""

from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

from lnfs.errors import InputError
from lnfs.files import PathLike
from lnfs.inputs import InputOptions, load_table
from lnfs.parallel import Workers
from lnfs.progress import Progress, silent
from lnfs.radiomics.settings import ExtractionSettings
from lnfs.runs.folder import RECORD, Run, open_run
from lnfs.runs.pipeline import run_benchmark
from lnfs.runs.record import digest
from lnfs.runs.settings import RunSettings


def benchmark(
    source: Any,
    out: PathLike,
    *,
    extraction: ExtractionSettings | None = None,
    overwrite: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Run:
    """Score feature selectors on ``source`` and write the run folder ``out``. An unfinished run there is resumed.

    ``source`` is the path of a cohort or a feature table, a `FeatureTable` or a pandas DataFrame. ``options`` are those
    of ``lnfs benchmark``: the arguments of `RunSettings.create` (``selectors``, ``target``, ``folds``, …) and the
    fields of `InputOptions` (``class_column``, ``patient_column``, …).
    """
    reading = InputOptions(**{f.name: options.pop(f.name) for f in fields(InputOptions) if f.name in options})
    settings, workers = RunSettings.create(**options), Workers(jobs, scheduler)
    load = partial(load_table, source, reading, settings=extraction, workers=workers, progress=progress)
    return run_benchmark(load, source, Path(out), settings, overwrite=overwrite, workers=workers, progress=progress)


def repeat(
    folder: PathLike,
    out: PathLike,
    *,
    overwrite: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Run:
    """Run again, into ``out``, with the features and settings stored in the run ``folder``."""
    run = open_run(folder)
    if own := run.info.get("own_selectors"):
        raise InputError(f"{folder}: the run has selectors of your own ({own}), so only your script can repeat it.")
    table = run.features()
    if digest(table) != run.info.get("input_digest"):
        raise InputError(f"{run.folder / 'features.csv'}: changed since the run, so its numbers cannot be repeated.")
    try:
        settings = RunSettings.create(**run.info["settings"])
    except (TypeError, InputError) as error:
        raise InputError(f'{run.folder / RECORD}: damaged "settings": {error}') from error
    workers = Workers(jobs, scheduler)
    return run_benchmark(
        lambda: table, folder, Path(out), settings, overwrite=overwrite, workers=workers, progress=progress
    )
