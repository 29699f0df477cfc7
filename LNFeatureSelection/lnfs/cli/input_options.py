"""The argument INPUT, the options that say how to read it, and those of the commands that write one file."""

import argparse
import sys
from pathlib import Path
from typing import Any

from lnfs.cli.extract import add_extraction_arguments, input_keywords
from lnfs.cli.workers import workers
from lnfs.cohort.read import cohort_source, read_cohort
from lnfs.inputs import load_table
from lnfs.progress import Progress
from lnfs.tables.feature_table import FeatureTable


def add_input_arguments(
    parser: argparse.ArgumentParser,
    name: str = "INPUT",
    what: str = "a cohort table, a folder of patients, a feature table or a run's folder",
) -> None:
    """Add INPUT, the options for reading it and those for extraction. The caller adds the worker arguments."""
    parser.add_argument("input", metavar=name, help=what)
    group = parser.add_argument_group("reading the input")
    group.add_argument("--class-column", metavar="NAME", help="the column of classes (default: found by its name)")
    group.add_argument("--patient-column", metavar="NAME", help="the column of patients (default: found by its name)")
    group.add_argument(
        "--independent-rows", action="store_true", help="with no patient column: each row is another patient"
    )
    group.add_argument(
        "--include",
        action="extend",
        type=lambda names: names.split(","),
        metavar="A,B",
        help="further columns to use as features; * matches any",
    )
    group.add_argument("--classes", metavar="FILE", help="take the classes from this second table")
    add_extraction_arguments(parser)


def add_file_arguments(parser: argparse.ArgumentParser, written: str, replaced: str) -> None:
    """Add ``--out`` and ``--overwrite``."""
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help=written)
    parser.add_argument("--overwrite", action="store_true", help=replaced)


def shown_source(args: argparse.Namespace) -> Any:
    """INPUT or, for a folder of patients, its cohort, after printing which masks go with which scan."""
    if not cohort_source(args.input).is_dir():
        return args.input
    cohort = read_cohort(args.input)
    print("Scans and masks:", *cohort.pairing(), sep="\n  ", file=sys.stderr)
    return cohort


def shared_arguments(args: argparse.Namespace, progress: Progress) -> dict[str, Any]:
    """The keywords that `lnfs.extract`, `lnfs.fit` and `lnfs.predict` all take."""
    shared = {name: getattr(args, name) for name in ("out", "overwrite", "jobs", "scheduler")}
    return shared | input_keywords(args) | {"progress": progress}


def load_input(args: argparse.Namespace, progress: Progress) -> FeatureTable:
    """The feature table of INPUT."""
    return load_table(shown_source(args), workers=workers(args), progress=progress, **input_keywords(args))
