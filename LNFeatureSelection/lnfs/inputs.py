"""Any input as a feature table."""

import os
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from lnfs.cohort.classes import read_classes
from lnfs.cohort.entries import Cohort
from lnfs.cohort.patients import unify
from lnfs.cohort.read import cohort_in, cohort_source, is_cohort, read_cohort
from lnfs.errors import InputError
from lnfs.parallel import Workers
from lnfs.progress import Progress, silent
from lnfs.tables.feature_table import FeatureTable
from lnfs.tables.identity import no_patient_error
from lnfs.tables.long_form import widen
from lnfs.tables.options import InputOptions
from lnfs.tables.read import build_table
from lnfs.tables.sheet import Sheet, frame_sheet, read_sheet
from lnfs.tables.stored import read_edited, read_untouched, reread
from lnfs.tables.words import name_key

if TYPE_CHECKING:
    from lnfs.radiomics.settings import ExtractionSettings

__all__ = ["InputOptions", "load_table", "open_input"]


def open_input(source: Any, options: InputOptions = InputOptions()) -> Cohort | FeatureTable:  # noqa: B008
    """Read ``source`` as far as that takes no extraction."""
    if isinstance(source, Cohort):
        return source
    if isinstance(source, FeatureTable):
        return _with_options(source, options, "the feature table")
    if hasattr(source, "columns") and hasattr(source, "notna"):
        return build_table(widen(frame_sheet(source)), options)
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"The input must be a path, a FeatureTable or a pandas DataFrame; got {type(source).__name__}."
        )
    path = cohort_source(source)
    if path.is_dir():
        return read_cohort(path)
    if (table := read_untouched(path)) is not None:
        return _with_options(table, options, str(path))
    sheet = widen(read_sheet(path))
    if not is_cohort(sheet):
        table = read_edited(path, sheet, options)
        return build_table(sheet, options) if table is None else table
    return _cohort(sheet, options)


def _cohort(sheet: Sheet, options: InputOptions) -> Cohort:
    """The cohort in ``sheet``. A lack of patients is refused now, not after the extraction."""
    if options.classes:  # the named columns may be those of the second table
        here = name_key(options.patient_column or "") in map(name_key, sheet.header)
        options = replace(options, class_column=None, patient_column=options.patient_column if here else None)
    cohort = cohort_in(sheet, options)
    named = all(entry.patient or ".seg." in entry.segmentation.name.lower() for entry in cohort.entries)  # or tagged
    if not (named or options.independent_rows or options.for_prediction or options.classes):
        raise no_patient_error(sheet)
    return cohort


def load_table(
    source: Any,
    options: InputOptions = InputOptions(),  # noqa: B008
    *,
    settings: "ExtractionSettings | None" = None,
    workers: Workers = Workers(),  # noqa: B008
    progress: Progress = silent,
) -> FeatureTable:
    """The feature table of ``source``: a path, a `FeatureTable`, a pandas DataFrame or a `Cohort`.

    A cohort, or the path of one, is extracted with ``settings``. Rows keep their order, unlabelled ones included.
    """
    opened = open_input(source, options)
    if isinstance(opened, FeatureTable):
        return opened
    from lnfs.extraction.extract import extract

    if options.classes:
        read_sheet(options.classes)  # a wrong file is refused before the long work
    if options.independent_rows and not any(entry.patient for entry in opened.entries):
        opened = _patient_for_each_image(opened)
    table = extract(opened, settings=settings, jobs=workers.jobs, scheduler=workers.scheduler, progress=progress)
    if opened.source.is_file():  # the cohort table's own columns are read already
        options = replace(options, patient_column=None if any(table.patients) else options.patient_column)
        options = options if options.classes else replace(options, class_column=None)
    return _with_options(table, options, str(opened.source))


def _patient_for_each_image(cohort: Cohort) -> Cohort:
    images = dict.fromkeys(entry.image for entry in cohort.entries)
    patients = {image: f"image {number}" for number, image in enumerate(images, 1)}
    return replace(cohort, entries=tuple(replace(entry, patient=patients[entry.image]) for entry in cohort.entries))


def _with_options(table: FeatureTable, options: InputOptions, source: str) -> FeatureTable:
    """``table`` itself, unless the options change it or its patients and classes are not in order."""
    changes = options.class_column or options.patient_column or options.include or options.classes
    if len(table) and (changes or not (all(table.patients) or options.for_prediction)):
        return reread(table, options, source)
    patients = unify(table.patients)
    classes = read_classes(table.classes, [f"{source}, node {number}" for number in range(1, len(table) + 1)])
    in_order = (patients, classes) == (table.patients, table.classes)
    return table if in_order else replace(table, patients=patients, classes=classes)
