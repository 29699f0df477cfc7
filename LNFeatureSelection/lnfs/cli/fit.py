"""``lnfs fit``."""

import argparse

from lnfs.cli.input_options import add_file_arguments, add_input_arguments, shared_arguments, shown_source
from lnfs.cli.run_options import add_validation_arguments
from lnfs.cli.workers import add_worker_arguments
from lnfs.progress import Progress
from lnfs.signature.fit import VALIDATION_OPTIONS, fit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument("--selector", required=True, metavar="NAME", help="one selector, such as SDA50GA10_HAFF")
    parser.add_argument("--target", metavar="T", help="the positive class (default: the diseased one)")
    add_file_arguments(parser, "the model, a JSON file", "replace an existing model")
    add_validation_arguments(parser)
    add_worker_arguments(parser)


def run(args: argparse.Namespace, progress: Progress) -> None:
    validation = {name: value for name, value in vars(args).items() if name in VALIDATION_OPTIONS}
    model = fit(shown_source(args), args.selector, target=args.target, **validation, **shared_arguments(args, progress))
    print(f"{model.describe()}\n\nThe model is in {args.out}.")
