"""One piece of work in a background process, followed by polling. Needs neither Slicer nor Qt."""

import json
import os
import re
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from LNFeatureSelectionLib.worker.child import PROGRESS, RESULT
from LNFeatureSelectionLib.worker.tree import ProcessTree
from lnfs.errors import InputError

# The launcher rewrites its command line and takes some options for its own, so all that varies goes through a file.
_BOOTSTRAP = (
    "import json, pathlib, sys; request = json.loads(pathlib.Path('request.json').read_bytes()); "
    "sys.path[:1] = request['path']; from LNFeatureSelectionLib.worker.child import main; sys.exit(main(request))"
)
_MODULE_FOLDER = Path(__file__).resolve().parents[2]
_REFUSAL = re.compile(r"^lnfs(?: \w+)?: (?:error: )?(.*)", re.MULTILINE | re.DOTALL)
_EXCEPTION = re.compile(r"^Traceback \(most recent call last\):\n(?:[ \t].*\n)+(.+)", re.MULTILINE)


class WorkerError(RuntimeError):
    """The background process failed for a reason other than bad input."""


@dataclass(frozen=True)
class Stage:
    """How far the current stage has come."""

    name: str = ""
    done: int = 0
    total: int = 0
    seconds_left: float | None = None


class Job:
    """Calls ``function(*arguments, progress)`` in another process. Arguments and ``result`` travel as JSON.

    ``state`` and ``stage`` change only in `poll` and `cancel`. After a failure, ``error`` is the cause and ``log`` is
    all that the process printed.
    """

    def __init__(self, function: Callable[..., object], *arguments: object) -> None:
        self.state: Literal["running", "finished", "failed", "cancelled"] = "running"
        self.stage = Stage()
        self.result: Any = None
        self.error: Exception | None = None
        self.log = ""
        self._first_step: tuple[float, int] | None = None
        self._read = 0
        self._temporary = tempfile.TemporaryDirectory(prefix="lnfs-job-", ignore_cleanup_errors=True)
        self._folder = Path(self._temporary.name)
        request = {
            "path": [str(_MODULE_FOLDER)],
            "module": function.__module__,
            "function": function.__name__,
            "arguments": arguments,
        }
        (self._folder / "request.json").write_text(json.dumps(request, default=os.fspath), "ascii")
        (self._folder / PROGRESS).touch()
        environment = {**os.environ, "PYTHONUTF8": "1", "PYTHONUNBUFFERED": "1", "PYTHONFAULTHANDLER": "1"}
        with (self._folder / "log.txt").open("ab") as log:
            command = [sys.executable, "-c", _BOOTSTRAP]  # in Slicer, that is PythonSlicer
            self._tree = ProcessTree(command, environment, cwd=self._folder, stdout=log, stderr=log)

    def poll(self) -> None:
        """Look at the process without waiting."""
        if self.state != "running":
            return
        status = self._tree.process.poll()
        self._read_progress()
        if status is None:
            return
        finished = status == 0 and (self._folder / RESULT).exists()
        if finished:
            self.result = json.loads((self._folder / RESULT).read_bytes())
        self._end()
        self.state, self.error = ("finished", None) if finished else ("failed", _cause(status, self.log))

    def cancel(self) -> None:
        """End the process and all that it started."""
        if self.state == "running":
            self.state = "cancelled"
            self._end()

    def _end(self) -> None:
        self.log = (self._folder / "log.txt").read_text("utf-8", "replace")
        self._tree.end()
        self._temporary.cleanup()

    def _read_progress(self) -> None:
        with (self._folder / PROGRESS).open("rb") as file:
            file.seek(self._read)
            lines = [line for line in file if line.endswith(b"\n")]
        self._read += sum(map(len, lines))
        if lines:
            self._advance(*json.loads(lines[-1]))

    def _advance(self, name: str, done: int, total: int) -> None:
        """Time the stage from its first finished step, because that one also pays for starting the pool."""
        now, seconds_left = time.monotonic(), None
        if name != self.stage.name or done < self.stage.done:
            self._first_step = None
        if self._first_step is None:
            self._first_step = (now, done) if done else None
        elif done > self._first_step[1]:
            seconds_left = (now - self._first_step[0]) * (total - done) / (done - self._first_step[1])
        self.stage = Stage(name, done, total, seconds_left)


def _cause(status: int, log: str) -> Exception:
    if status == 2 and (refusal := _REFUSAL.search(log)):
        return InputError(refusal[1].strip())
    if exceptions := _EXCEPTION.findall(log):
        return WorkerError(f"The background process failed. {exceptions[-1]}")
    last_words = "".join(f" It last said: {line}" for line in log.strip().splitlines()[-1:])
    return WorkerError(
        f"The background process ended abruptly (status {status}). If memory ran out, try fewer jobs.{last_words}"
    )
