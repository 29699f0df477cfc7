"""Whole runs through the command line, from a table or cached features to plots and report."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial

import numpy as np
import peers
import psutil
from sklearn.metrics import balanced_accuracy_score
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits
from workloads import FOLDER, arrays, demo_cohort, demo_table, in_turn, long_table, timed, wide_table

import lnfs
from lnfs.tables.write import write_feature_table

OUT = FOLDER / "run"
# What the preset loads on a cohort. With cached features it does without SimpleITK and joblib.
QUICK_LIBRARIES = "numpy.random, SimpleITK, joblib, matplotlib.backends.backend_agg, jinja2, filelock, tqdm"


def _command(source, *options):
    return [sys.executable, "-m", "lnfs", "benchmark", source, "--out", OUT, "--overwrite", *options]


def benchmark(source, *options):
    """Seconds, and the peak memory in MB of the largest process."""
    if isinstance(source, lnfs.FeatureTable):
        write_feature_table(source, source := FOLDER / "features.csv")
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(_command(source, *options), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, *(member.memory_info().rss for member in (process, *process.children())))
        with suppress(psutil.TimeoutExpired):
            process.wait(0.25)
    assert lnfs.open_run(OUT).finished
    assert process.returncode == 0
    return time.perf_counter() - start, peak / 1e6


def one_fold_by_the_peers(run):
    """Seconds, and the mean apparent and held-out BACC of the peers' selections and of ours, in the first fold."""
    values, y, groups = arrays(run.features())
    first = {"target": "pathologic", "repeat": 0, "fold": 0}.items()
    test = np.isin(np.arange(len(y)), [row["row"] for row in run.table("folds") if first <= row.items()])
    z = StandardScaler().fit(values[~test]).transform(values)

    def scores(selections):
        models = ((peers.lda().fit(z[~test][:, kept], y[~test]), kept) for kept in selections)
        predictions = [model.predict(z[:, kept]) for model, kept in models]
        return [np.mean([balanced_accuracy_score(y[part], p[part]) for p in predictions]) for part in (~test, test)]

    with threadpool_limits(1):
        seconds, theirs = timed(lambda: scores(kept for _, kept in peers.line_up(z[~test], y[~test], groups[~test])))
    names, mine = run.features().names, {}
    for row in run.table("selections"):
        if first <= row.items():
            mine.setdefault(row["selector"], []).append(names.index(row["feature"]))
    return seconds, theirs, scores(mine.values())


def line_up(seconds):
    fold, theirs, mine = one_fold_by_the_peers(lnfs.open_run(OUT))
    whole = fold * 200 / os.cpu_count()  # two distinct targets, 100 folds each, spread perfectly
    quality = "; in that fold fitness {:.3f}, held-out {:.3f}".format
    return (
        "paper line-up, 252 × 107, all targets, with report; scikit-learn stack",
        f"{seconds:.1f} s{quality(*mine)}",
        f"{whole / 3600:.1f} h, extrapolated from one fold{quality(*theirs)}",
        f"{whole / seconds:,.0f}",
        "250, aim 500",
    )


def quick():
    demo_table()  # fills the cache
    commands = _command(demo_cohort(), "--selectors=quick"), [sys.executable, "-c", f"import {QUICK_LIBRARIES}"]
    mine, bare = in_turn([partial(subprocess.run, each, check=True, capture_output=True) for each in commands], 7)
    return (
        "quick preset, features cached; importing its libraries",
        f"{mine:.2f} s",
        f"{bare:.2f} s",
        f"{mine / bare:.1f}",
        "at most 3",
    )


def rows():
    yield quick()
    single, pair = in_turn([partial(benchmark, demo_table(), f"--jobs={jobs}") for jobs in (1, 2)], 3)
    yield "line-up on two workers; on one", f"{pair:.1f} s", f"{single:.1f} s", f"{single / pair:.2f}", "1.7"
    seconds, memory = benchmark(demo_table())
    yield line_up(seconds)
    for name, table, target in (
        ("2,520 nodes", long_table(), "at most 10, both"),
        ("1,316 features", wide_table(), "at most 25; 2 GB"),
    ):
        longer, larger = benchmark(table)
        yield (
            f"line-up with {name}; with 252 × 107",
            f"{longer:.0f} s, {larger:.0f} MB",
            f"{seconds:.1f} s, {memory:.0f} MB",
            f"time {longer / seconds:.1f}, memory {larger / memory:.1f}",
            target,
        )
