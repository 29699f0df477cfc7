"""The run folder: never half done while looking whole, resumable, repeatable, and readable later."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lnfs
from lnfs.cli import main
from lnfs.cli.run_text import describe_run
from lnfs.runs import pipeline
from lnfs.tables.write import write_feature_table
from support.cohorts import node_table
from support.processes import wait_for

pytestmark = pytest.mark.usefixtures("no_report")
SMALL = {"selectors": "RFE4,SDA3,GA3", "repeats": 2, "generations": 3, "jobs": 1}
OPTIONS = [f"--{name}={value}" for name, value in SMALL.items()]
SAMPLE = Path(__file__).parents[1] / "samples" / "run-1"
posix = pytest.mark.skipif(os.name != "posix", reason="uses POSIX limits and signals")


def tables(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.csv")}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("input") / "features.csv"
    write_feature_table(node_table(), path)
    return path


@pytest.fixture(scope="module")
def undisturbed(source, tmp_path_factory):
    return lnfs.benchmark(source, tmp_path_factory.mktemp("run"), **SMALL)


def command(prelude, *arguments):
    """Run ``lnfs benchmark`` in a process of its own, with the ``progress`` that ``prelude`` may define."""
    script = f"import os, sys, lnfs.cli.benchmark\nprogress = None\n{prelude}\nsys.exit(lnfs.cli.main(None, progress))"
    arguments = [sys.executable, "-c", script, "benchmark", *OPTIONS, *map(str, arguments)]
    return subprocess.run(arguments, capture_output=True, text=True, timeout=120, check=False)


def test_the_command_line_gives_the_numbers_of_the_python_call(source, undisturbed, tmp_path, capsys):
    assert main(["benchmark", str(source), "--out", str(tmp_path / "Läufe 日本"), *OPTIONS]) == 0
    assert tables(tmp_path / "Läufe 日本") == tables(undisturbed.folder)
    printed = capsys.readouterr()
    assert undisturbed.verdict("ecs") in " ".join(printed.out.split())
    assert "Selecting features" in printed.err


def test_a_name_that_the_output_cannot_encode_is_escaped(source, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    done = command("", source, "--out", tmp_path / "日本")
    assert done.returncode == 0
    assert r"\u65e5\u672c" in done.stdout


def test_a_run_repeats_from_its_folder_unless_its_features_were_changed(undisturbed, tmp_path, capsys):
    assert main(["repeat", str(undisturbed.folder), "--out", str(tmp_path / "again"), "--jobs=1"]) == 0
    assert tables(tmp_path / "again") == tables(undisturbed.folder)
    features = tmp_path / "again" / "features.csv"
    features.write_bytes(features.read_bytes().replace(b",ecs,", b",pathologic,", 1))
    assert main(["repeat", str(tmp_path / "again"), "--out", str(tmp_path / "third")]) == 2
    assert "changed since the run" in capsys.readouterr().err


def test_a_finished_run_is_replaced_only_on_request_and_only_by_a_valid_one(source, undisturbed, tmp_path):
    lnfs.benchmark(source, tmp_path, curve="SDA", **SMALL)
    (tmp_path / "my notes.txt").write_text("mine")
    before = tables(tmp_path)
    with pytest.raises(lnfs.InputError, match="holds a finished run"):
        lnfs.benchmark(source, tmp_path, **SMALL)
    with pytest.raises(lnfs.InputError, match="no target"):
        lnfs.benchmark(source, tmp_path, overwrite=True, target="x", **SMALL)
    assert tables(tmp_path) == before
    assert lnfs.open_run(tmp_path).finished
    lnfs.benchmark(source, tmp_path, overwrite=True, **SMALL)
    assert tables(tmp_path) == tables(undisturbed.folder)
    assert (tmp_path / "my notes.txt").read_text() == "mine"


def test_a_users_own_file_is_not_overwritten(source):
    with pytest.raises(lnfs.InputError, match="would be replaced"):
        lnfs.benchmark(source, source.parent, **SMALL)


def test_refused_input_gives_one_message_and_leaves_no_folder(tmp_path, capsys):
    write_feature_table(replace(node_table(), patients=("P",) * 56), tmp_path / "one.csv")
    assert main(["benchmark", str(tmp_path / "one.csv"), "--out", str(tmp_path / "run")]) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert "one.csv: Target pathologic needs each side in at least 2 patients" in message
    assert not (tmp_path / "run").exists()


def test_a_second_run_into_the_same_folder_is_refused_and_results_appear_as_they_finish(source, undisturbed, tmp_path):
    seen = []

    def meddle(stage, done, total):
        with pytest.raises(lnfs.InputError, match="another run"):
            lnfs.benchmark(source, tmp_path, overwrite=True, **SMALL)
        run = lnfs.open_run(tmp_path)
        if not run.finished:
            seen.append(len(run.summary()))
            assert all(row in undisturbed.summary() for row in run.summary())

    lnfs.benchmark(source, tmp_path, progress=meddle, **SMALL)
    assert (seen[0], seen[-1]) == (0, 9)
    assert len(set(seen)) > 3


def test_a_run_stopped_at_any_write_resumes_to_the_same_numbers(source, undisturbed, tmp_path, monkeypatch):
    sync, budget = os.fsync, 0

    def failing_sync(descriptor):
        nonlocal budget
        budget -= 1
        if budget < 0:
            raise KeyboardInterrupt
        sync(descriptor)

    monkeypatch.setattr(os, "fsync", failing_sync)
    for stop in range(1, 200, 3):
        folder, budget = tmp_path / str(stop), stop
        if main(["benchmark", str(source), "--out", str(folder), *OPTIONS]) == 0:
            break
        assert not lnfs.open_run(folder).finished
        budget = 1000
        assert tables(lnfs.benchmark(source, folder, **SMALL).folder) == tables(undisturbed.folder)
    assert 15 < stop < 190


@posix
def test_a_killed_run_leaves_no_worker_and_resumes_without_redoing_its_work(source, undisturbed, tmp_path, monkeypatch):
    die = """
import psutil
def progress(stage, done, total):
    if done > 0.8 * total:
        print(*(child.pid for child in psutil.Process().children()), flush=True)
        os.kill(os.getpid(), 9)"""
    killed = command(die, source, "--out", tmp_path, "--jobs=2")  # returns once every child has let go of its output
    children = [int(pid) for pid in killed.stdout.split()]
    assert killed.returncode == -9
    assert len(children) >= 2
    wait_for(
        lambda: all(p.pid not in children or p.info["status"] == "zombie" for p in psutil.process_iter(["status"]))
    )
    assert not lnfs.open_run(tmp_path).finished

    pending, run_batches = [], pipeline.run_batches
    monkeypatch.setattr(pipeline, "run_batches", lambda b, *rest: pending.extend(b) or run_batches(b, *rest))
    assert tables(lnfs.benchmark(source, tmp_path, **SMALL).folder) == tables(undisturbed.folder)
    assert 0 < len(pending) <= 2


def test_checkpoints_of_other_labels_are_not_reused(source, undisturbed, tmp_path):
    def stop(stage, done, total):
        if stage == "Writing results":
            raise KeyboardInterrupt

    table = node_table()
    with pytest.raises(KeyboardInterrupt):
        lnfs.benchmark(replace(table, classes=table.classes[::-1]), tmp_path, progress=stop, **SMALL)
    assert tables(lnfs.benchmark(source, tmp_path, **SMALL).folder) == tables(undisturbed.folder)


@posix
def test_a_write_that_runs_out_of_space_names_the_file_and_the_run_resumes(source, undisturbed, tmp_path):
    full = command(
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))", source, "--out", tmp_path
    )
    assert full.returncode == 2
    assert full.stderr.splitlines()[-1].startswith(f"lnfs: {tmp_path}")
    assert not lnfs.open_run(tmp_path).finished
    assert tables(lnfs.benchmark(source, tmp_path, **SMALL).folder) == tables(undisturbed.folder)


@posix
def test_a_read_only_folder_is_refused_by_name(source, tmp_path):
    tmp_path.chmod(0o555)
    as_a_user = "import shutil, gettext, locale; os.geteuid() or os.seteuid(65534)"
    refused = command(as_a_user, source, "--out", tmp_path)
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)
    assert str(tmp_path) in refused.stderr
    assert "Permission denied" in refused.stderr


def test_users_text_stays_text_in_every_table_and_out_of_file_names(tmp_path):
    table = node_table(classes=("=1+1", "a/b", "a:b"))
    table = replace(table, patients=tuple(f'@{p},"x"\ny' for p in table.patients), names=("-x", *table.names[1:]))
    run = lnfs.benchmark(replace(table, synthetic=True), tmp_path, **SMALL)
    assert {row["patient"] for row in run.table("folds", "=1+1")} == set(table.patients)
    for name, content in tables(tmp_path).items():
        assert not any(start in content for start in (b"\n=", b",=", b',"@', b",-x")), name
    assert {row["note"] for name in ("summary", "heldout") for row in run.table(name)} == {"synthetic"}
    plots = {run.plot("boxplot", target) for target in run.targets}
    assert len(plots) == 3
    assert {plot.parent for plot in plots} == {tmp_path}


def test_the_record_names_no_patient_node_or_path(undisturbed, source):
    record = (undisturbed.folder / "run.json").read_text()
    assert not any(secret in record for secret in ("P00", "node 1", source.parent.name, undisturbed.folder.name))


def test_a_stored_run_of_format_1_opens_and_repeats(tmp_path):
    run = lnfs.open_run(SAMPLE)
    assert run.verdict("ecs") in " ".join(describe_run(run).split())
    again = lnfs.repeat(SAMPLE, tmp_path, jobs=1)
    assert again.summary()[0]["bacc_heldout"] == pytest.approx(run.summary()[0]["bacc_heldout"])


def places(content):
    for key in list(content if isinstance(content, dict) else range(len(content))):
        yield content, key
        if isinstance(content[key], dict | list):
            yield from places(content[key])


@given(st.data(), st.sampled_from([None, -1, 2, 1.5, "", "../x", [], {}, [None], "missing"]))
def test_a_damaged_record_is_refused_by_name_or_still_shows(tmp_path_factory, data, damage):
    folder = shutil.copytree(SAMPLE, tmp_path_factory.mktemp("damaged") / "run")
    record = json.loads((folder / "run.json").read_text())
    holder, key = data.draw(st.sampled_from(list(places(record))))
    holder[key] = damage
    if damage == "missing":
        del holder[key]
    (folder / "run.json").write_text(json.dumps(record))
    try:
        shown = describe_run(lnfs.open_run(folder))
    except lnfs.InputError as error:
        shown = str(error)
    assert str(folder) in shown


@pytest.mark.parametrize("damage", [lambda text: text[:-25], lambda text: text.replace(",", ";"), lambda text: ""])
def test_a_damaged_table_is_refused_by_name(tmp_path, damage):
    summary = shutil.copytree(SAMPLE, tmp_path / "run") / "summary.csv"
    summary.write_text(damage(summary.read_text()))
    with pytest.raises(lnfs.InputError, match=r"summary\.csv"):
        lnfs.open_run(tmp_path / "run").summary()


def test_a_newer_run_is_refused(tmp_path):
    (tmp_path / "run.json").write_text('{"format": "lnfs-run", "format_version": 2}')
    with pytest.raises(lnfs.InputError, match="newer"):
        lnfs.open_run(tmp_path)
