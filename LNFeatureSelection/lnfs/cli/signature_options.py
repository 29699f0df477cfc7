"""What ``lnfs fit`` and ``lnfs predict`` share."""

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import Any

from lnfs.cli.extract import add_extraction_arguments, extraction_settings
from lnfs.cli.input_options import input_options, show_pairing
from lnfs.cohort.read import cohort_source, read_cohort
from lnfs.progress import Progress


def add_file_arguments(parser: argparse.ArgumentParser, written: str, replaced: str) -> None:
    """Add ``--out`` and ``--overwrite``."""
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help=written)
    parser.add_argument("--overwrite", action="store_true", help=replaced)


def _states_extraction(args: argparse.Namespace) -> bool:
    """Whether an extraction option other than the engine was given, even at its default value."""
    parser = argparse.ArgumentParser()
    add_extraction_arguments(parser)
    unset = vars(parser.parse_args([]))
    return any(getattr(args, name) != value for name, value in unset.items() if name != "engine")


def shared_arguments(args: argparse.Namespace, progress: Progress) -> dict[str, Any]:
    """The arguments that `lnfs.fit` and `lnfs.predict` both take."""
    source: Any = args.input
    if cohort_source(source).is_dir():
        show_pairing(source := read_cohort(source))
    return {
        "source": source,
        "extraction": extraction_settings(args) if _states_extraction(args) else None,
        "progress": progress,
        **{name: getattr(args, name) for name in ("out", "engine", "overwrite", "jobs", "scheduler")},
        **asdict(input_options(args)),
    }
