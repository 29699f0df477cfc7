"""Tables and folders as input, expert settings, and every way in which a run can end."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import SimpleITK as sitk

import lnfs
from lnfs.demo.cohort import make_demo
from lnfs.files import write_csv
from support.processes import assert_all_end, wait_for
from support.slicer_app import Slicer

TABLE, FOLDER = 1, 2


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("inputs")


@pytest.fixture(scope="module")
def app(folder):
    with Slicer(folder / "home") as slicer:
        slicer.steps("run").start()
        yield slicer


@pytest.fixture(scope="module")
def table(folder):
    """Sixty nodes of twenty patients, under column names that are not the usual ones."""
    values = np.random.default_rng(0).normal(size=(60, 80)) + np.arange(60)[:, None] % 2 * (np.arange(80) < 3)
    rows = [
        (row // 3, ("no", "yes")[row % 2], ("<b>east", "west")[row < 30], *values[row].tolist()) for row in range(60)
    ]
    write_csv(folder / "table.csv", ["who", "sick", "ward", *(f"f{number}" for number in range(80))], rows)
    return folder / "table.csv"


@pytest.fixture
def panel(app, table):
    """The panel, with the table as its input."""
    panel = app.steps("run")
    panel.fill_in("source", kind=TABLE, table=table)
    panel.fill_in("columns", class_column="sick", patient_column="who")
    panel.fill_in("validation", target="", protocol=0, folds=5, seed=0, jobs=1, curve=False, permutations=0, by="")
    panel.choose_preset("quick")
    panel.tick_only("SDA10")
    return panel


@pytest.fixture
def workers(app, panel):
    """Start a run of several minutes, and give its launcher, interpreter and pool."""
    panel.choose_preset("paper")
    panel.fill_in("validation", jobs=2, repeats=200)
    panel.start_a_long_run()
    application = app.application()
    wait_for(lambda: sum("loky" in " ".join(each.cmdline()) for each in application.children(recursive=True)) >= 2)
    return application.children(recursive=True)


def test_a_table_blocks_the_button_until_its_columns_are_chosen(panel):
    panel.fill_in("columns", patient_column="")
    assert "Name it with “Patient column”" in panel.run_state()["reason"]
    panel.fill_in("columns", patient_column="who")
    state = panel.run_state()
    assert state["enabled"]
    assert "yes: 30 nodes of 20 patients" in state["readiness"]


def test_clearing_a_path_is_noticed(panel):
    panel.fill_in("source", table="")
    assert panel.run_state()["reason"] == "Choose the table or folder."


def test_an_unknown_selector_or_none_blocks_the_button(panel):
    panel.tick_only()
    assert panel.run_state()["reason"] == "Tick at least one selector."
    panel.tick_only(others="SDA5, nonsense")
    assert "Unknown selector 'nonsense'" in panel.run_state()["reason"]


def test_the_settings_reach_the_run(app, panel):
    panel.tick_only("RFE10", others="sda3")
    panel.fill_in("validation", target="no", folds=3, repeats=2, seed=7, curve=True, permutations=5, by="ward")
    panel.press_run()
    shown = panel.results()
    expected = {"selectors": ["RFE10", "SDA3"], "target": ["no"], "folds": 3, "repeats": 2, "seed": 7, "by": "ward"}
    assert expected.items() <= lnfs.open_run(shown["folder"]).info["settings"].items()
    assert {"Permutation test, p", "ward <b>east, 30 nodes"} <= set(shown["evidence"])
    panel.click_mistake(0)
    assert "feature table" in app.steps("common").dismiss_messages()[0]


def test_the_papers_protocol_shows_no_held_out_score_and_replaces_no_run(panel):
    panel.fill_in("validation", protocol=1)
    panel.press_run()
    first = panel.results()
    assert lnfs.open_run(first["folder"]).info["settings"]["repeats"] == 25
    assert {len(cells) for cells in first["ranking"]} == {4}
    panel.press_run()
    assert panel.results()["folder"] != first["folder"]
    assert lnfs.open_run(first["folder"]).finished


def test_a_folder_is_paired_before_the_run_and_resampling_is_offered(app, panel, folder):
    patients = make_demo(folder / "patients", patients=4).parent
    (patients / "cohort.csv").unlink()
    scan = patients / "synthetic-01" / "staging.nrrd"
    image = sitk.ReadImage(scan)
    sitk.WriteImage(sitk.Expand(image, [1, 1, 2]), scan)
    panel.fill_in("source", kind=FOLDER, folder=patients)
    assert "synthetic-02/planning.nrrd with synthetic-02/planning.seg.nrrd" in panel.run_state()["pairing"]
    panel.fill_in("validation", target="pathologic")
    panel.fill_in("extraction", bin_width=10, limit=True, lowest=-200)
    panel.press_run()
    assert panel.results()["offers_resampling"]
    panel.press_run("resample")
    shown = panel.results()
    assert not shown["offers_resampling"]
    settings = lnfs.open_run(shown["folder"]).info["extraction"]["settings"]
    assert (settings["spacing"], settings["bin_width"], settings["intensity_range"]) == ([1, 1, 1], 10, [-200, 300])
    assert panel.click_mistake(0).startswith(" ".join(shown["mistakes"][0][:2]))


def test_a_refused_run_shows_its_cause_and_leaves_no_folder(app, panel):
    runs = app.home / "refused"
    panel.fill_in("output", folder=runs)
    panel.fill_in("validation", target="perhaps")
    panel.press_run()
    state = panel.run_state()
    assert "There is no target 'perhaps'" in state["problem"]
    assert state["enabled"]
    assert list(runs.iterdir()) == []


@pytest.mark.parametrize("damage", ["summary.csv", "run.json"])
def test_a_damaged_run_gives_one_message(app, panel, tmp_path, damage):
    run = shutil.copytree(Path(__file__).parents[1] / "samples" / "run-1", tmp_path / "run")
    (run / damage).write_bytes((run / damage).read_bytes()[:150])
    panel.open_past_run(run)
    (message,) = app.steps("common").dismiss_messages()
    assert f"{damage}: damaged" in message


@pytest.mark.parametrize(("agree", "advice"), [(False, "You can go on labelling"), (True, "Check the network")])
def test_without_an_install_the_user_is_told_what_to_do(app, panel, tmp_path, agree, advice):
    (tmp_path / "requirements.txt").write_text("joblib>=999\n")
    assert "joblib" in panel.press_run_without(tmp_path / "requirements.txt", agree)
    (message,) = app.steps("common").dismiss_messages()
    assert advice in message
    assert panel.run_state()["enabled"]


def test_cancel_ends_every_process_and_leaves_nothing_that_looks_complete(panel, workers):
    assert "cancel" in panel.run_state()["reason"]
    panel.press_cancel()
    assert_all_end(workers)
    state, shown = panel.run_state(), panel.results()
    assert (state["stage"], state["problem"], state["enabled"]) == ("Cancelled.", "", True)
    assert "did not finish" in shown["warning"]
    assert not lnfs.open_run(shown["folder"]).finished


def test_a_killed_worker_is_reported_and_its_pool_ended(panel, workers):
    launcher = next(process for process in workers if process.parent() not in workers)
    launcher.children()[0].kill()
    panel.wait_for_the_worker()
    assert_all_end(workers)
    assert "ended abruptly" in panel.run_state()["problem"]


def test_closing_the_scene_ends_every_process(app, panel, workers):
    app.run("slicer.mrmlScene.Clear(0)")
    assert_all_end(workers)
    assert panel.results() is None
    assert panel.run_state()["enabled"]


def test_quitting_ends_every_process(app, workers):
    """The last test of this Slicer."""
    assert app.quit() == 0
    assert_all_end(workers)
    assert not list(app.home.rglob("lnfs-*"))
