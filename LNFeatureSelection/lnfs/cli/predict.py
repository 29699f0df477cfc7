"""``lnfs predict``."""

import argparse

from lnfs.cli.input_options import add_file_arguments, add_input_arguments, shared_arguments, shown_source
from lnfs.cli.workers import add_worker_arguments
from lnfs.errors import InputError
from lnfs.progress import Progress
from lnfs.signature.destinations import summary_path
from lnfs.signature.predict import predict
from lnfs.tables.write import excluded_path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "A cohort is extracted with the model's own settings. Give them only if the model records none."
    parser.add_argument("model", metavar="MODEL", help="a file written by lnfs fit")
    add_input_arguments(parser)
    add_file_arguments(parser, "the predictions, a CSV file", "replace a file that holds no earlier predictions")
    parser.add_argument(
        "--prevalence",
        type=float,
        metavar="P",
        help="the share of positive nodes that the probabilities assume (default: as in training)",
    )
    add_worker_arguments(parser)


def run(args: argparse.Namespace, progress: Progress) -> None:
    if args.input.lower().endswith(".json") and not args.model.lower().endswith(".json"):
        raise InputError(f"The model comes first: lnfs predict {args.input} {args.model}")
    found = predict(args.model, shown_source(args), prevalence=args.prevalence, **shared_arguments(args, progress))
    left = f", the nodes without one in {excluded_path(args.out).name}" * bool(found.excluded)
    print(f"{found.describe()}\n\nPredictions are in {args.out}, this summary in {summary_path(args.out).name}{left}.")
