"""The options that say where work runs."""

import argparse

from lnfs.parallel import Workers


def add_worker_arguments(parser: argparse.ArgumentParser) -> None:
    """Add ``--jobs`` and ``--scheduler``."""
    parser.add_argument("--jobs", type=int, metavar="N", help="processes to use (default: one for each core)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster (needs the dask extra)")


def workers(args: argparse.Namespace) -> Workers:
    """The workers that ``args`` ask for."""
    return Workers(args.jobs, args.scheduler)
