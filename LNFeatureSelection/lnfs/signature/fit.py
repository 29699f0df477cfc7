"""`fit`, as Python and the command line call it."""

from dataclasses import fields
from pathlib import Path
from typing import Any

from lnfs.errors import InputError
from lnfs.files import PathLike
from lnfs.inputs import InputRequest, as_table, source_name
from lnfs.parallel import Workers
from lnfs.progress import Progress, silent
from lnfs.runs.settings import RunSettings
from lnfs.selection.phase import Tuning
from lnfs.signature.destinations import check_model_destination, input_files
from lnfs.signature.freeze import freeze
from lnfs.signature.matching import settings_of
from lnfs.signature.model import Model

VALIDATION_OPTIONS = ("folds", "repeats", "seed", *(field.name for field in fields(Tuning)))


def fit(
    source: Any,
    selector: Any,
    out: PathLike | None = None,
    *,
    target: str | None = None,
    overwrite: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Model:
    """Select features on all labelled nodes of ``source`` and freeze the classifier. Write it to ``out`` if given.

    ``source`` is as for `lnfs.benchmark`, and ``selector`` a name or a scikit-learn selector. ``options`` are
    `VALIDATION_OPTIONS` and those of `lnfs.extract`. Extraction settings say how to measure a cohort, or how a table
    that does not record it was measured.
    """
    given = {name: options.pop(name) for name in VALIDATION_OPTIONS if name in options}
    settings = RunSettings.create(selector if isinstance(selector, str) else [selector], target, **given)
    if len(settings.selectors) > 1:
        raise InputError(f"A model has one selector, such as SDA10; {selector!r} names {len(settings.selectors)}.")
    request, workers = InputRequest.of(options), Workers(jobs, scheduler)
    if out is not None:
        inputs = input_files(source, request.options.classes, options.get("params"))
        check_model_destination(Path(out).expanduser(), inputs, overwrite)
    table = as_table(source, request.options, request.settings, workers, progress)
    extraction = settings_of(table, request.stated, source)
    (chain,) = settings.selectors
    try:
        model = freeze(table, chain, settings.targets, settings.validation, extraction, workers, progress)
    except InputError as error:
        raise InputError(f"{source_name(source)}: {error}") from error
    if out is not None:
        model.save(out, overwrite=overwrite)
    return model
