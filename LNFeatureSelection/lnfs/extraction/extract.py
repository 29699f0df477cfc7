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
from lnfs.tables.write import write_feature_table

_ATTEMPTS = 3
_SECONDS_A_SCAN = 0.3


def extract(
    cohort: Cohort | PathLike,
    out: PathLike | None = None,
    *,
    settings: ExtractionSettings | None = None,
    engine: str | None = None,
    params: PathLike | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> FeatureTable:
    """Measure each node of a cohort table, study or folder of patients, and write the table to ``out`` if given.

    ``params`` is a pyradiomics parameter file, in place of ``settings``; ``engine`` overrides theirs. A node that
    cannot be measured is listed in `FeatureTable.excluded`. Values are cached, so a repeated call resumes.
    """
    if settings and params:
        raise InputError("Give either settings or a parameter file, not both.")
    if params:
        settings = ExtractionSettings.from_params(params, engine or "auto")
    settings = settings or ExtractionSettings()
    workers = Workers(jobs, scheduler)
    if not isinstance(cohort, Cohort):
        cohort = read_cohort(cohort)
    # Workers may have another working directory.
    entries = (
        replace(row, image=row.image.absolute(), segmentation=row.segmentation.absolute()) for row in cohort.entries
    )
    cohort = replace(cohort, entries=tuple(entries))
    if out is not None:
        _check_destination(Path(out), cohort)
    extraction = _describe(replace(settings, engine=engine or settings.engine))
    context = digest(code_digest(), extraction, version("pydicom"))
    for _ in range(_ATTEMPTS):  # a study may be edited and saved while it is being measured
        scans = group_scans(cohort.entries, context, progress)
        changed = _measure(distinct(scans), extraction, workers, progress)
        if not changed:
            break
    else:
        raise InputError(f"{changed[0].path}: this scan or its masks keep changing. Run again once they are saved.")
    table = build_table(cohort, scans, extraction)
    if out is not None:
        write_feature_table(table, out)
    return table


def _check_destination(out: Path, cohort: Cohort) -> None:
    if out.is_dir() or out.suffix.lower() != ".csv":
        raise InputError(f"{out}: the feature table needs a file name that ends in .csv.")
    if out.exists() and cohort.source.exists() and out.samefile(cohort.source):
        raise InputError(f"{out}: this is the cohort table itself. Choose another name for the features.")
    if out.exists() and out.with_name("run.json").exists():
        raise InputError(f"{out}: this file belongs to a run. Choose another folder for the features.")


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
