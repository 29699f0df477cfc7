"""``lnfs demo``."""

import argparse

from lnfs.cli.benchmark import benchmark_and_print
from lnfs.cli.extract import add_extraction_arguments, extraction_settings
from lnfs.cli.run_options import add_out_arguments, add_run_arguments
from lnfs.cli.workers import add_worker_arguments, workers
from lnfs.inputs import load_table
from lnfs.progress import Progress
from lnfs.tables.feature_table import FeatureTable

COHORT_FOLDER = "synthetic-cohort"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_out_arguments(parser, "lnfs-demo")
    add_run_arguments(parser)
    add_extraction_arguments(parser)
    add_worker_arguments(parser)


def run(args: argparse.Namespace, progress: Progress) -> None:
    settings = extraction_settings(args)

    def load() -> FeatureTable:
        from lnfs.demo.cohort import make_demo

        cohort = make_demo(args.out / COHORT_FOLDER, progress=progress)
        return load_table(cohort, settings=settings, workers=workers(args), progress=progress)

    benchmark_and_print(load, args.out / COHORT_FOLDER, args, progress)
