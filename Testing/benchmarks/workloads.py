"""The synthetic tables that the benchmarks share, and the clock."""

import os
import tempfile
import time
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

import lnfs
from lnfs.demo.cohort import make_demo

_FOLDER = tempfile.TemporaryDirectory()
FOLDER = Path(_FOLDER.name)
os.environ["LNFS_CACHE"] = str(FOLDER / "cache")


def timed(work, repeats=1):
    """The shortest of several times, in seconds, and the result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def in_turn(works, rounds):
    """The shortest time of each. They take turns, so that a slow spell of the machine falls on all alike."""
    return np.min([[timed(work)[0] for work in works] for _ in range(rounds)], axis=0)


@cache
def demo_cohort():
    return make_demo(FOLDER / "cohort")


@cache
def demo_table():
    """252 × 107."""
    return lnfs.extract(demo_cohort())


@cache
def wide_table():
    """252 × 1,316: the same nodes with five LoG and eight wavelet images."""
    settings = lnfs.ExtractionSettings(engine="builtin", log_sigmas=(1, 1.5, 2, 2.5, 3), wavelet=True)
    return lnfs.extract(demo_cohort(), settings=settings)


def long_table():
    """2,520 × 107: ten noisy copies of the demo's patients."""
    table = demo_table().take(list(range(252)) * 10)
    noise = np.random.default_rng(0).normal(size=table.values.shape) * table.values.std(axis=0) / 20
    patients = tuple(f"{patient} copy {row // 252}" for row, patient in enumerate(table.patients))
    return replace(table, values=table.values + noise, patients=patients)


def arrays(table):
    """Values, whether a node is pathologic, and patient numbers."""
    return table.values, np.array(table.classes) != "non-pathologic", np.unique(table.patients, return_inverse=True)[1]
