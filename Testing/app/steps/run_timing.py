"""Timings of the sections Run and Results, for Testing/benchmarks/panel.py."""

import json
import subprocess
import sys
import time
from itertools import pairwise

import qt

from app.steps.common import click, click_row, logic, open_module, pause, section
from app.steps.run import choose_preset
from LNFeatureSelectionLib import dependencies


def opening():
    """Seconds to open the module for the first time."""
    start = time.perf_counter()
    open_module()
    return time.perf_counter() - start


def _wait(condition):
    """Idle in Qt's own loop, as the application does, and return the longest time for which it did not answer."""
    loop, timer, times = qt.QEventLoop(), qt.QTimer(), [time.perf_counter()]

    def tick():
        times.append(time.perf_counter())
        if condition():
            loop.quit()

    timer.connect("timeout()", tick)
    timer.start(10)
    loop.exec_()
    timer.stop()
    return max(later - earlier for earlier, later in pairwise(times))


def click_to_plot(preset):
    """Seconds from the click to the box plot, and the longest stall of the application in between."""
    choose_preset(preset)
    start = time.perf_counter()
    click(section("run").start)
    clicked = time.perf_counter() - start
    stall = _wait(lambda: section("results").boxplot.path or logic().runner.job.error)
    assert section("results").boxplot.path, logic().runner.job.error
    seconds = time.perf_counter() - start
    afterwards = _wait(lambda: time.perf_counter() > start + seconds + 0.5)
    return seconds, max(clicked, stall, afterwards)


def click_to_distribution(index):
    details = section("results").details
    pause(1)  # the reader looks at the last plot
    start = time.perf_counter()
    click_row(details.features, index)
    _wait(lambda: details.distribution.path)
    return time.perf_counter() - start


def libraries_of_a_quick_run(out):
    """The libraries that ``lnfs benchmark`` loads for the open study, as modules to import."""
    argv = ["benchmark", str(logic().room.study.table), "--selectors=quick", "--out", out]
    code = (
        f"import json, sys; sys.path.insert(0, {str(dependencies.REQUIREMENTS.parents[1])!r}); import lnfs.cli; "
        f"lnfs.cli.main({argv!r}); print(json.dumps(list(sys.modules)))"
    )
    loaded = json.loads(subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()[-1])
    entries = ("numpy", "numpy.random", "scipy.linalg", "scipy.ndimage", "scipy.special", "scipy.stats", "SimpleITK")
    entries += ("sklearn", "joblib", "matplotlib.figure", "matplotlib.backends.backend_agg", "jinja2", "filelock")
    return [name for name in (*entries, "matplotlib.backends.backend_svg", "pydicom") if name in loaded]


def bare_import(libraries):
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", f"import {', '.join(libraries)}"], check=True)
    return time.perf_counter() - start
