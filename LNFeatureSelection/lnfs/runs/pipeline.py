"""The steps of a run, in order."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lnfs.errors import InputError
from lnfs.evidence.permutation import permute
from lnfs.parallel import Workers
from lnfs.progress import Progress
from lnfs.runs import claim, record, summaries
from lnfs.runs.checkpoints import Checkpoints
from lnfs.runs.folder import PARTIAL, Run, open_run
from lnfs.runs.plan import Plan, make_plan
from lnfs.runs.settings import RunSettings
from lnfs.runs.writing import write_summaries, write_tables
from lnfs.tables.feature_table import FeatureTable
from lnfs.tables.write import write_feature_table
from lnfs.validation.schedule import Batch, run_batches


def _select(plan: Plan, checkpoints: Checkpoints, workers: Workers, progress: Progress) -> None:
    homes = plan.start()
    pending = []
    for batch, findings in homes.items():
        if kept := checkpoints.load(batch):
            findings.outcomes |= kept
        else:
            pending.append(batch)
    for batch, outcomes in run_batches(pending, plan.settings.validation, workers, progress):
        homes[batch].outcomes |= outcomes
        checkpoints.save(batch, outcomes)
        write_summaries(plan, checkpoints.folder, summaries.SO_FAR)


def _permute(plan: Plan, workers: Workers, progress: Progress) -> None:
    settings = plan.settings
    for findings, target in plan.distinct.items():
        batch, stage = Batch(findings.problem, settings.selectors), f"Permuting {target.name}"
        findings.permuted = permute(batch, settings.permutations, settings.validation, workers, progress, stage)


def _write(plan: Plan, folder: Path, info: dict[str, Any], progress: Progress) -> None:
    from lnfs.report import write_report

    progress("Writing results", 0, 2)
    write_tables(plan, folder)
    record.add_verdicts(info, plan)
    info |= {"state": "finished", "finished": record.now(), "files": claim.list_files(folder)}
    progress("Writing results", 1, 2)
    write_report(Run(folder, info))
    claim.finish(folder, info)
    progress("Writing results", 2, 2)


def run_benchmark(
    load: Callable[[], FeatureTable],
    source: object,
    folder: Path,
    settings: RunSettings,
    *,
    overwrite: bool,
    workers: Workers,
    progress: Progress,
) -> Run:
    """Benchmark the table that ``load`` gives, once ``folder`` is known to be free. Messages name ``source``."""
    with claim.claim(folder, overwrite):
        info = record.opening(settings)
        table = load()
        try:
            plan = make_plan(table, settings)
        except InputError as error:
            raise InputError(f"{source}: {error}" if isinstance(source, str | os.PathLike) else error) from error
        info |= record.planned(plan)
        claim.begin(folder, info)
        write_feature_table(plan.table, folder / "features.csv")
        _select(plan, Checkpoints(folder / PARTIAL, info), workers, progress)
        if settings.permutations:
            _permute(plan, workers, progress)
        _write(plan, folder, info, progress)
    return open_run(folder)
