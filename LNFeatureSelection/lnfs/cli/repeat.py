"""``lnfs repeat``."""

import argparse
from pathlib import Path

from lnfs.cli.run_options import add_out_arguments
from lnfs.cli.run_text import describe_run
from lnfs.cli.workers import add_worker_arguments
from lnfs.progress import Progress
from lnfs.runs.benchmark import repeat


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="RUN", help="the folder of the run to repeat")
    add_out_arguments(parser)
    add_worker_arguments(parser)


def run(args: argparse.Namespace, progress: Progress) -> None:
    again = repeat(
        args.folder, args.out, overwrite=args.overwrite, jobs=args.jobs, scheduler=args.scheduler, progress=progress
    )
    print(describe_run(again))
