"""Work that the tests of the background process hand to it."""

import os
import signal
import sys
import time
from pathlib import Path


def _stay(folder):
    Path(folder, f"{os.getpid()}.pid").touch()
    time.sleep(120)


def hang_with_a_pool(folder, progress):
    import joblib

    Path(folder, f"{os.getpid()}.pid").touch()
    joblib.Parallel(2)(joblib.delayed(_stay)(folder) for _ in range(2))


def count(pause, progress):
    for done in range(11):
        progress("Zählen", done, 10)
        time.sleep(pause)


def echo(text, progress):
    return text


def fail(progress):
    os.write(2, b"\xff not text\n")
    raise MemoryError("no room for the grey levels")


def die(progress):
    print("measuring", file=sys.stderr, flush=True)
    os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
