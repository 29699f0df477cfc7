"""Drive the real Slicer application from pytest.

A test calls functions of the modules in ``Testing/app/steps``, which run inside Slicer::

    with Slicer(tmp_path) as app:
        rows = app.steps("run").ranked_selectors()

Arguments and results travel as JSON, paths as text. A step fails if it raises, if an exception escapes a Qt slot or an
observer meanwhile, or if it outlasts the time-out.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil
import pytest

TESTING = Path(__file__).resolve().parents[1]
MODULE = TESTING.parent / "LNFeatureSelection"
TIMEOUT = 240


def slicer_executable():
    """Slicer's launcher. Skips the test if there is none."""
    found = os.environ.get("SLICER_EXECUTABLE") or shutil.which("Slicer")
    if not found:
        pytest.skip("3D Slicer is not on PATH, and SLICER_EXECUTABLE is not set")
    return found


@contextmanager
def display():
    """Yield the environment variables that give Slicer a screen, starting Xvfb if there is none."""
    if sys.platform != "linux" or os.environ.get("DISPLAY"):
        yield {}
        return
    if not shutil.which("Xvfb"):
        pytest.skip("there is no display, and Xvfb is not installed")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1440x24", "-nolisten", "tcp", "-terminate", "5"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield {"DISPLAY": f":{int(server.stdout.readline())}"}
        finally:
            server.terminate()


class Steps:
    """The functions of one module of ``Testing/app/steps``."""

    def __init__(self, app, module):
        self._call = partial(app.call, f"app.steps.{module}")

    def __getattr__(self, function):
        return partial(self._call, function)


class Slicer:
    """A Slicer with the module loaded, throw-away settings, and ``home`` as the user's home folder."""

    def __init__(self, home, *, window=True, environment=None, arguments=()):
        self.home = Path(home)
        self._arguments = [*arguments, *([] if window else ["--no-main-window"])]
        self._environment = environment or {}

    def __enter__(self):
        command = [slicer_executable(), "--no-splash", "--disable-settings", "--ignore-slicerrc", *self._arguments]
        command += ["--additional-module-paths", MODULE, "--python-script", TESTING / "support" / "slicer_server.py"]
        (self.home / "tmp").mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            server = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            environment = {key: value for key, value in os.environ.items() if not key.startswith("XDG_")}
            environment |= stack.enter_context(display())
            environment |= {"HOME": str(self.home), "TMPDIR": str(self.home / "tmp"), **self._environment}
            environment |= {"LNFS_TEST_PORT": str(server.getsockname()[1]), "LNFS_TEST_PATH": str(TESTING)}
            log = stack.enter_context((self.home / "slicer.log").open("wb"))
            self.process = psutil.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
            stack.callback(self._end_all)
            connection = stack.enter_context(self._accept(server))
            connection.settimeout(TIMEOUT)
            self._channel = stack.enter_context(connection.makefile("rw", encoding="utf-8"))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *exception):
        self._stack.close()

    def _accept(self, server):
        server.settimeout(1)
        for _ in range(TIMEOUT):
            with suppress(TimeoutError):
                return server.accept()[0]
            if self.process.poll() is not None:
                break
        raise AssertionError(f"Slicer did not start:\n{self.log()}")

    def _end_all(self):
        with suppress(psutil.NoSuchProcess):
            for process in [*self.process.children(recursive=True), self.process]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.process.wait(TIMEOUT)

    def log(self):
        """The end of what Slicer has printed."""
        return (self.home / "slicer.log").read_text("utf-8", "replace")[-6000:]

    def steps(self, module):
        """The functions of ``Testing/app/steps/MODULE.py``, to be called inside Slicer."""
        return Steps(self, module)

    def call(self, module, function, /, *arguments, **keywords):
        """Call a function inside Slicer, from its event loop, and return the result."""
        print(json.dumps([module, function, arguments, keywords], default=str), file=self._channel, flush=True)
        try:
            line = self._channel.readline()
        except OSError:
            line = ""
        assert line, f"Slicer ended or hung in {function}:\n{self.log()}"
        result, error = json.loads(line)
        assert not error, f"{function} failed inside Slicer:\n{error}"
        return result

    def run(self, code):
        """Run ``code`` as if typed into Slicer's Python console, and return its variable ``result``, if it sets one."""
        return self.steps("common").console(code)

    def application(self):
        """The application's own process, which the launcher started."""
        return psutil.Process(self.call("os", "getpid"))

    def kill(self):
        """End the application as a crash would. What it started is left to fend for itself."""
        self.application().kill()
        self.process.wait(TIMEOUT)

    def quit(self):
        """Quit as the user would, and return the exit status."""
        self.steps("common").quit_soon()
        return self.process.wait(TIMEOUT)
