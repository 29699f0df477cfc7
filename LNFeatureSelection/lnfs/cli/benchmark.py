"""``lnfs benchmark``."""

import argparse
from collections.abc import Callable

from lnfs.cli.input_options import add_input_arguments, load_input
from lnfs.cli.run_options import add_out_arguments, add_run_arguments, run_settings
from lnfs.cli.run_text import describe_run
from lnfs.cli.workers import add_worker_arguments, workers
from lnfs.progress import Progress
from lnfs.runs.pipeline import run_benchmark
from lnfs.tables.feature_table import FeatureTable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add_out_arguments(parser)
    add_run_arguments(parser)
    add_worker_arguments(parser)


def benchmark_and_print(
    load: Callable[[], FeatureTable], source: object, args: argparse.Namespace, progress: Progress
) -> None:
    """Benchmark the table that ``load`` gives, as ``args`` say."""
    finished = run_benchmark(
        load, source, args.out, run_settings(args), overwrite=args.overwrite, workers=workers(args), progress=progress
    )
    print(describe_run(finished))


def run(args: argparse.Namespace, progress: Progress) -> None:
    benchmark_and_print(lambda: load_input(args, progress), args.input, args, progress)
