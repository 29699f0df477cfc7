"""Any input as a feature table."""

import os
from dataclasses import replace
from typing import Any

from lnfs.cohort.entries import Cohort
from lnfs.cohort.read import cohort_in, cohort_sheet, cohort_source, read_cohort
from lnfs.errors import InputError
from lnfs.parallel import Workers
from lnfs.progress import Progress, silent
from lnfs.radiomics.settings import ExtractionSettings
from lnfs.tables.feature_table import FeatureTable
from lnfs.tables.identity import no_patient_error
from lnfs.tables.long_form import widen
from lnfs.tables.options import INPUT_KEYWORDS, InputOptions, InputRequest
from lnfs.tables.read import build_table
from lnfs.tables.sheet import Sheet, frame_sheet, is_frame, read_sheet
from lnfs.tables.stored import read_edited, read_untouched, with_options

__all__ = [
    "INPUT_KEYWORDS",
    "InputOptions",
    "InputRequest",
    "as_table",
    "load_table",
    "open_input",
    "recorded_settings",
    "source_name",
]


def source_name(source: Any) -> str:
    """What messages call an input."""
    source = source.source if isinstance(source, Cohort) else source
    return str(source) if isinstance(source, str | os.PathLike) else "the table"


def open_input(source: Any, options: InputOptions = InputOptions()) -> Cohort | FeatureTable:  # noqa: B008
    """Read ``source`` as far as that takes no extraction."""
    if isinstance(source, Cohort):
        return source
    if isinstance(source, FeatureTable):
        return with_options(source, options, "the feature table")
    if is_frame(source):
        sheet = widen(frame_sheet(source))
        return _cohort(listing, options) if (listing := cohort_sheet(sheet)) else build_table(sheet, options)
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"The input must be a path, a FeatureTable or a pandas DataFrame; got {type(source).__name__}."
        )
    path = cohort_source(source)
    if path.is_dir():
        return read_cohort(path)
    if (table := read_untouched(path)) is not None:
        return with_options(table, options, str(path))
    sheet = widen(read_sheet(path))
    if listing := cohort_sheet(sheet):
        return _cohort(listing, options)
    table = read_edited(path, sheet, options)
    return build_table(sheet, options) if table is None else table


def _cohort(sheet: Sheet, options: InputOptions) -> Cohort:
    """The cohort in ``sheet``. A lack of patients is refused now, not after the extraction."""
    cohort = cohort_in(sheet, options)
    named = all(entry.patient or ".seg." in entry.segmentation.name.lower() for entry in cohort.entries)  # or tagged
    if not (named or options.independent_rows or options.for_prediction or options.classes):
        raise no_patient_error(sheet)
    return cohort


def as_table(
    source: Any, options: InputOptions, settings: ExtractionSettings, workers: Workers, progress: Progress
) -> FeatureTable:
    """A feature table as it is, and a cohort measured with ``settings``."""
    opened = open_input(source, options)
    if isinstance(opened, FeatureTable):
        return opened
    from lnfs.extraction.extract import extract_cohort

    return extract_cohort(opened, options, settings, workers, progress)


def load_table(
    source: Any,
    options: InputOptions = InputOptions(),  # noqa: B008
    *,
    workers: Workers = Workers(),  # noqa: B008
    progress: Progress = silent,
    **keywords: Any,
) -> FeatureTable:
    """The feature table of ``source``: a path, a `FeatureTable`, a pandas DataFrame or a `Cohort`.

    ``keywords`` say how to read it and how to measure a cohort: see `InputRequest.of`. Rows keep their order,
    unlabelled ones included.
    """
    request = InputRequest.of(keywords, options)
    table = as_table(source, request.options, request.settings, workers, progress)
    if request.stated is None:
        return table
    if (recorded := recorded_settings(table, source)) is None:
        note = "The input already holds features, so the extraction options had no effect."
        return replace(table, notes=(*table.notes, note))
    if differences := recorded.differences(request.stated):
        raise InputError(
            f"{source_name(source)}: already extracted, with other settings than those given "
            f"({'; '.join(differences)}). Give the cohort instead, to measure it anew."
        )
    return table


def recorded_settings(table: FeatureTable, source: Any) -> ExtractionSettings | None:
    """The settings with which ``table`` was extracted, if it was extracted here."""
    try:
        return None if table.extraction is None else ExtractionSettings.from_json(table.extraction.get("settings", ()))
    except InputError as error:
        raise InputError(f"{source_name(source)}: the record of its extraction is damaged: {error}") from error
