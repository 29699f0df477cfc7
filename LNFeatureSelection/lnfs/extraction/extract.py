"""Extracting the features of a cohort."""

import sys
from contextlib import closing
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lnfs.cohort.entries import Cohort
from lnfs.cohort.read import read_cohort
from lnfs.errors import InputError
from lnfs.extraction.cache import digest, recall, remember
from lnfs.extraction.digests import code_digest
from lnfs.extraction.records import Failures, ScanRecord
from lnfs.extraction.rows import build_table
from lnfs.extraction.scans import ScanWork, distinct, group_scans
from lnfs.files import PathLike
from lnfs.imaging.segments import Problem
from lnfs.parallel import Workers
from lnfs.progress import Progress, silent
from lnfs.radiomics.settings import ExtractionSettings
from lnfs.tables.feature_table import FeatureTable
from lnfs.tables.options import InputOptions, InputRequest
from lnfs.tables.sheet import read_sheet
from lnfs.tables.stored import is_replaceable, with_options
from lnfs.tables.write import write_feature_table

_ATTEMPTS = 3
_SECONDS_A_SCAN = 0.3


def extract(
    cohort: Any,
    out: PathLike | None = None,
    *,
    overwrite: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
    **options: Any,
) -> FeatureTable:
    """Measure each node of a cohort table, study or folder of patients, and write the table to ``out`` if given.

    ``options`` are those of ``lnfs extract`` (``engine``, ``params``, ``bin_width``, ``classes``, …), or ``settings``.
    A node that cannot be measured is listed in `FeatureTable.excluded`. Values are cached, so a repeated call resumes.
    """
    request, workers = InputRequest.of(options | {"for_prediction": True}), Workers(jobs, scheduler)
    if not isinstance(cohort, Cohort):
        cohort = read_cohort(cohort, request.options)
    if out is not None:
        _check_destination(out := Path(out).expanduser(), cohort, overwrite)
    table = extract_cohort(cohort, request.options, request.settings, workers, progress)
    if out is not None:
        write_feature_table(table, out)
    return table


def extract_cohort(
    cohort: Cohort, options: InputOptions, settings: ExtractionSettings, workers: Workers, progress: Progress
) -> FeatureTable:
    """The table of a cohort that was read with ``options``."""
    if options.classes:
        read_sheet(options.classes)  # a wrong file is refused before the long work
    if options.independent_rows and not any(entry.patient for entry in cohort.entries):
        cohort = _patient_for_each_image(cohort)
    table = _measured_table(cohort, settings, workers, progress)
    if not cohort.source.is_dir():  # the cohort table's own columns are read already
        options = replace(options, patient_column=None if any(table.patients) else options.patient_column)
        options = options if options.classes else replace(options, class_column=None)
    return with_options(table, options, str(cohort.source))


def _patient_for_each_image(cohort: Cohort) -> Cohort:
    images = dict.fromkeys(entry.image for entry in cohort.entries)
    patients = {image: f"image {number}" for number, image in enumerate(images, 1)}
    return replace(cohort, entries=tuple(replace(entry, patient=patients[entry.image]) for entry in cohort.entries))


def _measured_table(cohort: Cohort, settings: ExtractionSettings, workers: Workers, progress: Progress) -> FeatureTable:
    # Workers may have another working directory.
    entries = (
        replace(row, image=row.image.absolute(), segmentation=row.segmentation.absolute()) for row in cohort.entries
    )
    cohort = replace(cohort, entries=tuple(entries))
    extraction = _describe(settings)
    context = digest(code_digest(), extraction, version("pydicom"))
    for _ in range(_ATTEMPTS):  # a study may be edited and saved while it is being measured
        scans = group_scans(cohort.entries, context, progress)
        changed = _measure(distinct(scans), extraction, workers, progress)
        if not changed:
            break
    else:
        raise InputError(f"{changed[0].path}: this scan or its masks keep changing. Run again once they are saved.")
    return build_table(cohort, scans, extraction)


def _check_destination(out: Path, cohort: Cohort, overwrite: bool) -> None:
    if out.is_dir() or out.suffix.lower() != ".csv":
        raise InputError(f"{out}: the feature table needs a file name that ends in .csv.")
    if out.exists() and cohort.source.exists() and out.samefile(cohort.source):
        raise InputError(f"{out}: this is the cohort table itself. Choose another name for the features.")
    if out.exists() and out.with_name("run.json").exists():
        raise InputError(f"{out}: this file belongs to a run. Choose another folder for the features.")
    if not (overwrite or is_replaceable(out)):
        raise InputError(
            f"{out}: this file exists, and was written or edited by another program. "
            "Choose another name, or replace it with --overwrite."
        )


def _describe(settings: ExtractionSettings) -> dict[str, Any]:
    """The engine and library versions. Loading the libraries takes longer than all else for a cached cohort.

    So the answer is kept until a package is installed or removed, which changes the time of its folder.
    """
    folders = [(folder, Path(folder).stat().st_mtime_ns) for folder in sys.path if folder and Path(folder).exists()]
    key = digest(code_digest(), settings.to_json(), sys.version, folders)
    if "SimpleITK" not in sys.modules and (known := recall(key)):
        return known
    from lnfs.radiomics.measure import describe_engine

    remember(key, described := describe_engine(settings))
    return described


def _measure(scans: list[ScanWork], extraction: dict[str, Any], workers: Workers, progress: Progress) -> list[ScanWork]:
    """Compute and cache what is missing. Return the scans whose files changed meanwhile; those are not cached."""
    pending = [(scan, masks) for scan in scans if (masks := scan.missing())]
    if not pending:
        return []
    from lnfs.extraction.worker import measure_scan

    def lost(index: int) -> tuple[ScanRecord, Failures]:
        scan, masks = pending[index]
        detail = f"{scan.path}: the process ended twice while at this scan. A file is damaged, or memory ran out."
        return scan.record, dict.fromkeys(masks, Problem("worker ended", detail))

    changed = []
    tasks = [(scan.path, masks, extraction, scan.record) for scan, masks in pending]
    progress("Extracting features", 0, len(tasks))
    with closing(workers.run(measure_scan, tasks, _SECONDS_A_SCAN * len(tasks), lost)) as results:
        for done, (result, (scan, _)) in enumerate(zip(results, pending, strict=True), 1):
            scan.record, scan.failures = result
            if scan.is_current():
                remember(scan.key, scan.record.to_json())
            else:
                changed.append(scan)
            progress("Extracting features", done, len(tasks))
    return changed
