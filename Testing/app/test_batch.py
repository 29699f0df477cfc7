"""The logic without a window: the recipes of docs/console.md as they stand, and Slicer's self-test."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest

import lnfs
from lnfs.demo.cohort import make_demo
from lnfs.files import read_csv, write_csv
from support.pages import examples
from support.processes import assert_all_end, wait_for
from support.slicer_app import MODULE, TIMEOUT, Slicer, display, slicer_executable


def blocks(language):
    return [code for _, code in examples("console", language)]


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with Slicer(tmp_path_factory.mktemp("batch"), window=False) as slicer:
        for block in blocks("python"):
            slicer.run(block)
        yield slicer


def test_the_console_recipes_run(app):
    first, second, predictions, state = app.run(
        "result = run.folder, second.folder, predictions.path, logic.runner.job.state"
    )
    run = lnfs.open_run(first)
    assert run.synthetic
    assert run.info["cohort"]["nodes"] == len(read_csv(Path(predictions))) == 252
    assert 0.7 < run.summary("pathologic")[0]["bacc_heldout"] < 0.95
    assert {row["selector"] for row in lnfs.open_run(second).summary("ecs")} == {"SDA5", "STABLE5"}
    assert len(read_csv(run.folder.parent / "demo-features.csv")) == 252
    assert state == "cancelled"


def test_a_signature_reports_the_held_out_score_of_its_run(app):
    frozen, benchmarked = app.run(
        'result = logic.model.held_out.bacc.value, run.table("summary", "pathologic", "SDA10")[0]["bacc_heldout"]'
    )
    assert frozen == benchmarked


def test_a_run_of_another_runs_features_still_leads_to_the_images(app):
    wanted, shown = app.run(
        "logic.room.close_study(); logic.open_run(second.folder)\n"
        "row = second.table('misclassified')[0]; logic.show_node(row); room = logic.room\n"
        "result = (row['patient'], row['scan'], row['node']), (room.scan.patient, room.scan.name, room.node.name)"
    )
    assert shown == wanted


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("logic.benchmark('nowhere.csv')", "InputError: .*nowhere.csv"),
        ("logic.benchmark(bins=3)", "InputError: unrecognized arguments: --bins=3"),
        ("logic.benchmark(out=run.folder)", "InputError: .*holds a finished run"),
        ("logic.benchmark(wait=False); logic.benchmark()", "InputError: Still busy"),
    ],
)
def test_a_bad_call_raises_its_cause(app, call, message):
    with pytest.raises(AssertionError, match=message):
        app.run(call)
    app.run("logic.cancel()")


def test_the_self_test_passes(app):
    assert app.run('result = "LNFeatureSelection" in slicer.selfTests')
    passed, problems = app.run(
        "import unittest; logic.room.close_study()\n"
        "outcome = unittest.defaultTestLoader.loadTestsFromName('LNFeatureSelection').run(unittest.TestResult())\n"
        "result = outcome.testsRun, outcome.errors + outcome.failures"
    )
    assert passed >= 1
    assert problems == []


def test_a_crash_of_slicer_ends_every_process(app):
    """The last test of this Slicer."""
    app.run('logic.benchmark(run.folder / "features.csv", jobs=2, wait=False)')
    application = app.application()
    wait_for(lambda: sum("loky" in " ".join(each.cmdline()) for each in application.children(recursive=True)) >= 3)
    workers = application.children(recursive=True)
    app.kill()
    assert_all_end(workers)


def test_the_batch_recipe_gives_the_numbers_of_the_command_line(tmp_path):
    cohort = make_demo(tmp_path / "patients", patients=8)
    (tmp_path / "benchmark.py").write_text(blocks("py")[0], "utf-8")
    options = ["--disable-settings", "--additional-module-paths", MODULE]
    command = [slicer_executable(), *options, *shlex.split(blocks("sh")[0])[1:]]
    with display() as screen:
        environment = os.environ | screen | {"HOME": str(tmp_path), "LNFS_CACHE": str(tmp_path / "cache")}
        subprocess.run(command, cwd=tmp_path, env=environment, timeout=TIMEOUT, check=True)

    rows = [row for row in read_csv(cohort) if row["scan"] == "staging"]
    write_csv(cohort, list(rows[0]), (row.values() for row in rows))
    reference = lnfs.benchmark(cohort, tmp_path / "reference", selectors="quick", jobs=1)
    run = lnfs.open_run(tmp_path / "batch-run")
    assert run.plot("boxplot", "pathologic").stat().st_size > 10_000
    assert run.table("selected_features") == reference.table("selected_features") != []
    for ours, theirs in zip(run.table("summary"), reference.table("summary"), strict=True):
        assert ours == pytest.approx(theirs, abs=1e-9)
