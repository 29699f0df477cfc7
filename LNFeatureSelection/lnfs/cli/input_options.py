"""The argument INPUT and the options that say how to read it."""

import argparse
import sys
from dataclasses import replace
from typing import TYPE_CHECKING

from lnfs.cli.extract import add_extraction_arguments, extraction_settings
from lnfs.cli.workers import workers
from lnfs.cohort.entries import Cohort
from lnfs.inputs import InputOptions, load_table, open_input
from lnfs.progress import Progress
from lnfs.tables.feature_table import FeatureTable

if TYPE_CHECKING:
    from lnfs.radiomics.settings import ExtractionSettings


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    """Add INPUT, the options for reading it and those for extraction. The caller adds the worker arguments."""
    parser.add_argument("input", metavar="INPUT", help="a cohort table, a folder of patients or a feature table")
    group = parser.add_argument_group("reading the input")
    group.add_argument("--class-column", metavar="NAME", help="the column of classes (default: found by its name)")
    group.add_argument("--patient-column", metavar="NAME", help="the column of patients (default: found by its name)")
    group.add_argument(
        "--independent-rows", action="store_true", help="with no patient column: each row is another patient"
    )
    group.add_argument(
        "--include",
        action="append",
        default=[],
        metavar="A,B",
        help="further columns to use as features; * matches any",
    )
    group.add_argument("--classes", metavar="FILE", help="take the classes from this second table")
    add_extraction_arguments(parser)


def input_options(args: argparse.Namespace) -> InputOptions:
    """The options that ``args`` ask for."""
    include = tuple(name.strip() for names in args.include for name in names.split(",") if name.strip())
    return InputOptions(args.class_column, args.patient_column, args.independent_rows, include, args.classes)


def show_pairing(cohort: Cohort) -> None:
    """Print which masks go with which scan, if that was worked out from a folder."""
    if cohort.source.is_dir():
        print("Scans and masks:", *cohort.pairing(), sep="\n  ", file=sys.stderr)


def load_input(
    args: argparse.Namespace,
    progress: Progress,
    settings: "ExtractionSettings | None" = None,
    for_prediction: bool = False,
) -> FeatureTable:
    """The feature table of INPUT. ``settings`` take the place of the extraction arguments."""
    options = replace(input_options(args), for_prediction=for_prediction)
    settings, where = settings or extraction_settings(args), workers(args)
    opened = open_input(args.input, options)
    if isinstance(opened, FeatureTable):
        return opened
    show_pairing(opened)
    return load_table(opened, options, settings=settings, workers=where, progress=progress)
