"""The ``lnfs`` command. Each sub-command is a module with ``add_arguments(parser)`` and ``run(args, progress)``."""

import argparse
import atexit
import gc
import io
import sys
from collections.abc import Sequence
from importlib import import_module

from lnfs import __version__
from lnfs.cli.bars import Bars
from lnfs.errors import InputError
from lnfs.progress import Progress

COMMANDS = {
    "demo": "make a synthetic neck CT cohort, extract its features and benchmark the selectors",
    "extract": "extract radiomic features, one row for each node",
    "benchmark": "score feature selectors on held-out patients",
    "repeat": "repeat a run from its folder",
    "fit": "freeze a signature",
    "predict": "apply a signature to new nodes",
}


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="lnfs", description="Radiomic feature selection for lymph nodes. A research tool, not a medical device."
    )
    parser.add_argument("--version", action="version", version=f"lnfs {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name in argv[:1]:  # the others' libraries stay unloaded
            module = import_module(f"lnfs.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(argv)


def main(argv: Sequence[str] | None = None, progress: Progress | None = None) -> int:
    """Run a command and return its exit status: 0 done, 2 bad input or a file that cannot be used, 130 interrupted."""
    if argv is None:  # the process is ours
        atexit.register(gc.freeze)  # it need not collect its libraries' objects before it ends
        if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows, redirected output has a legacy encoding
            sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with Bars() as bars:
            args = _parse(sys.argv[1:] if argv is None else argv)
            args.run(args, progress or bars)
    except InputError as error:
        print(f"lnfs: {error}", file=sys.stderr)
        return 2
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}." if error.filename else error
        print(f"lnfs: {cause}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("lnfs: interrupted. The same command resumes.", file=sys.stderr)
        return 130
    return 0
