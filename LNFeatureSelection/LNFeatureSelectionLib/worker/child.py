"""The worker's entry. It runs in the job's private folder, which holds the request, the progress and the result."""

import json
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from LNFeatureSelectionLib.worker.tree import join_tree
from lnfs.errors import InputError

PROGRESS, RESULT = "progress.jsonl", "result.json"


def _bypass_launcher() -> None:
    """Make the pool start the real interpreter. Through the launcher, its processes do not get their pipes."""
    executable = Path(sys.executable)
    real = executable.with_stem("python-real")
    if real.is_file():
        sys.executable = sys._base_executable = str(real)  # type: ignore[attr-defined]


def main(request: dict[str, Any]) -> int:
    """Call the requested function and exit. Bad input gives a message and status 2, as it does in ``lnfs``."""
    join_tree()
    _bypass_launcher()
    with Path(PROGRESS).open("a", encoding="ascii") as file:

        def progress(stage: str, done: int, total: int) -> None:
            print(json.dumps([stage, int(done), int(total)]), file=file, flush=True)

        function = getattr(import_module(request["module"]), request["function"])
        try:
            result = function(*request["arguments"], progress)
        except InputError as error:
            print(f"lnfs: {error}", file=sys.stderr)
            return 2
    Path(RESULT).write_text(json.dumps(result), "ascii")
    os._exit(0)  # the user need not wait for the libraries to unload, and the parent ends the pool
