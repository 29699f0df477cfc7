"""The options that decide a run's numbers, and where it goes."""

import argparse
import inspect
from pathlib import Path

from lnfs.runs.settings import CURVE_FAMILIES, RunSettings
from lnfs.selection.phase import Tuning
from lnfs.validation.settings import PROTOCOLS, Validation


def add_out_arguments(parser: argparse.ArgumentParser, default: str | None = None) -> None:
    """Add ``--out`` and ``--overwrite``."""
    where = "the run folder" + (f" (default: {default})" if default else "")
    parser.add_argument("--out", type=Path, metavar="DIR", required=not default, default=default, help=where)
    parser.add_argument("--overwrite", action="store_true", help="replace a finished run in DIR")


def add_validation_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the folds, repeats and seed, and the selectors' tuning. An option that is not given stays unset."""
    add = parser.add_argument_group("validation", argument_default=argparse.SUPPRESS).add_argument
    add("--folds", type=int, metavar="K", help=f"folds of whole patients (default: {Validation.folds})")
    add("--repeats", type=int, metavar="R", help=f"(default: {Validation.repeats}; 5 for the quick preset)")
    add("--seed", type=int, metavar="S", help=f"decides all that is random (default: {Validation.seed})")
    add("--sda-ridge", type=float, metavar="X", help=f"SDA's L2 penalty (default: {Tuning.sda_ridge})")
    add("--population", type=int, metavar="N", help=f"of the genetic search (default: {Tuning.population})")
    add("--generations", type=int, metavar="N", help=f"of the genetic search (default: {Tuning.generations})")


def add_run_arguments(parser: argparse.ArgumentParser) -> None:
    """Add every argument of `RunSettings.create`."""
    add = parser.add_argument_group("selectors and evidence", argument_default=argparse.SUPPRESS).add_argument
    add("--selectors", metavar="A,B", help="names such as SDA50GA10_HAFF, or the presets paper (default) and quick")
    add("--target", metavar="T", action="append", help="the positive class; may be given more than once")
    add("--protocol", choices=PROTOCOLS, help="grouped (default) holds patients out; paper gives apparent scores only")
    families = ",".join(CURVE_FAMILIES)
    add("--curve", nargs="?", const=families, metavar="A,B", help=f"BACC against the number of features ({families})")
    add("--permutations", type=int, metavar="N", help="a permutation test with N swaps of patients' classes")
    add("--by", metavar="COLUMN", help="also give the results by scan or by another column")
    add_validation_arguments(parser)


def run_settings(args: argparse.Namespace) -> RunSettings:
    """The settings that ``args`` ask for."""
    known = inspect.signature(RunSettings.create).parameters
    return RunSettings.create(**{name: value for name, value in vars(args).items() if name in known})
