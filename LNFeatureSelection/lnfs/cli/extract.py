"""``lnfs extract``, and the extraction options that other commands share."""

import argparse
from collections import Counter
from pathlib import Path
from typing import Any

from lnfs.cli.workers import add_worker_arguments
from lnfs.errors import InputError
from lnfs.progress import Progress
from lnfs.radiomics.catalogue import FEATURE_SETS
from lnfs.radiomics.settings import ENGINES, ExtractionSettings
from lnfs.tables.feature_table import FeatureTable
from lnfs.tables.options import INPUT_KEYWORDS, InputRequest

_LISTED = 10


def add_extraction_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options that say which features are measured, and how."""
    group = parser.add_argument_group("extraction", "An option given here overrides the parameter file.")
    add = group.add_argument
    add("--engine", choices=ENGINES, help="default: pyradiomics if it is installed, else builtin; same values")
    add("--params", metavar="FILE", help="a pyradiomics parameter file")
    add("--feature-set", choices=list(FEATURE_SETS), help="pyradiomics' 107 default features, or the paper's set")
    bins = group.add_mutually_exclusive_group()
    bins.add_argument("--bin-width", type=float, metavar="HU", help="width of a grey level (default: 25)")
    bins.add_argument("--bin-count", type=int, metavar="N", help="a fixed number of grey levels for each node")
    add("--resample", type=_numbers, metavar="MM", help="resample to this voxel size: one number or X,Y,Z; 0 keeps")
    add("--range", type=float, nargs=2, metavar=("LOW", "HIGH"), help="measure only voxels in this intensity range")
    add("--normalize", action="store_true", default=None, help="normalise each whole scan (for MR, not CT)")
    add("--log-sigmas", type=_numbers, metavar="MM,MM", help="add Laplacian-of-Gaussian images of these widths")
    add("--wavelet", action="store_true", default=None, help="add the wavelet images")


def _numbers(text: str) -> tuple[float, ...]:
    try:
        return tuple(map(float, text.split(",")))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number, or numbers with commas between") from None


def input_keywords(args: argparse.Namespace) -> dict[str, Any]:
    """The options for reading and extraction, as Python's keywords."""
    keywords = {name: value for name, value in vars(args).items() if name in INPUT_KEYWORDS}
    if args.resample and len(args.resample) not in (1, 3):
        raise InputError("--resample takes one number or three, with a decimal point: 1.5 or 1,1,2.")
    return keywords | {"resample": args.resample and (args.resample * 3)[:3]}


def extraction_settings(args: argparse.Namespace) -> ExtractionSettings:
    """The settings that ``args`` ask for."""
    return InputRequest.of(input_keywords(args)).settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of ``lnfs extract``."""
    from lnfs.cli.input_options import add_file_arguments, add_input_arguments

    add_input_arguments(parser, "COHORT", "a cohort table, a study or a folder of patients")
    add_file_arguments(parser, "the CSV file to write", "replace a file that lnfs did not write, or that was edited")
    add_worker_arguments(parser)


def run(args: argparse.Namespace, progress: Progress) -> None:
    """Extract, write and summarise."""
    from lnfs.cli.input_options import shared_arguments, shown_source
    from lnfs.extraction.extract import extract

    table = extract(shown_source(args), **shared_arguments(args, progress))
    print(*_summary(table, extraction_settings(args), args.out), sep="\n")


def _summary(table: FeatureTable, settings: ExtractionSettings, out: Path) -> list[str]:
    from lnfs.extraction.rows import describe_exclusion
    from lnfs.tables.write import excluded_path, info_path

    assert table.extraction
    classes = sorted(Counter(name or "unlabelled" for name in table.classes).items())
    rows = zip(table.patients, table.scans, table.nodes, table.columns["flags"], strict=True)
    flagged = [f"{', '.join(filter(None, who))}: {flags}" for *who, flags in rows if flags]
    return [
        *["Synthetic data: no real patient."] * table.synthetic,
        f"Nodes:     {len(table):,} ({', '.join(f'{name}: {count:,}' for name, count in classes)})",
        f"Patients:  {len(set(table.patients)):,}" if all(table.patients) else "Patients:  not given",
        f"Features:  {len(table.names):,}, {table.extraction['engine']} engine. {settings.describe()}",
        f"Table:     {out}",
        *_listing("Left out", list(map(describe_exclusion, table.excluded)), excluded_path(out)),
        *_listing("Flagged", flagged, info_path(out)),
        *(f"Note: {note}" for note in table.notes),
    ]


def _listing(title: str, lines: list[str], file: Path) -> list[str]:
    more = [f"and {len(lines) - _LISTED:,} more in {file}"] * (len(lines) > _LISTED)
    return [f"{title + ':':<11}{len(lines):,}", *(f"  {line}" for line in lines[:_LISTED] + more)] if lines else []
