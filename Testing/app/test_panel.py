"""From labelled segmentations to results and predictions, by the panel's own buttons."""

import zipfile
from pathlib import Path

import pytest
from PIL import Image, ImageStat

import lnfs
from lnfs.cli import main
from lnfs.demo.cohort import make_demo
from lnfs.files import read_csv
from lnfs.radiomics.names import describe_feature
from lnfs.selection.names import PRESETS
from support.slicer_app import Slicer


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("Hälse")


@pytest.fixture(scope="module")
def app(folder):
    with Slicer(folder / "home", environment={"LNFS_CACHE": str(folder / "cache")}) as slicer:
        yield slicer


@pytest.fixture(scope="module")
def opened(app):
    """What is true of the module before anything has been loaded."""
    return {"packages": app.steps("run").start(), **app.steps("run").run_state()}


@pytest.fixture(scope="module")
def cohort(folder):
    return make_demo(folder / "cohort", patients=6)


@pytest.fixture(scope="module")
def ran(app, opened, cohort):
    """Load the cohort's segmentations into the scene and press the button."""
    panel = app.steps("run")
    panel.load_into_scene(cohort.parent)
    panel.choose_preset("quick")
    return {**panel.run_state(), **panel.press_run(), **panel.results()}


@pytest.fixture
def panel(app, ran):
    yield app.steps("run")
    assert app.steps("common").dismiss_messages() == []


@pytest.fixture(scope="module")
def reference(cohort, folder):
    assert main(["benchmark", str(cohort), "--out", str(folder / "reference"), "--selectors=quick", "--jobs=1"]) == 0
    return lnfs.open_run(folder / "reference")


def test_the_module_opens_on_what_slicer_bundles(opened):
    assert "lnfs" in opened["packages"]
    installed_later = {"sklearn", "joblib", "matplotlib", "pywt", "yaml", "openpyxl", "jinja2", "filelock", "tqdm"}
    assert installed_later.isdisjoint(opened["packages"])


def test_the_button_says_why_it_is_disabled(opened):
    assert not opened["enabled"]
    assert "no nodes" in opened["reason"]


def test_every_control_has_a_tooltip(app, opened):
    count, without = app.steps("run").controls_with_and_without_tooltip()
    assert count > 60
    assert without == []


def test_one_click_fills_plot_and_tables(ran):
    assert "pathologic: 28 nodes of 6 patients" in ran["readiness"]
    assert ran["headline"].startswith("Synthetic data: 54 nodes of 6 patients, 107 features.")
    assert ran["in_view"]
    assert ran["plot"] > 250
    assert {cells[0] for cells in ran["ranking"]} == {*PRESETS["quick"], "volume alone", "short axis over 10 mm"}
    assert ran["features"]
    assert ran["mistakes"]
    assert "Lead over volume alone" in ran["evidence"]


def test_progress_and_finished_selectors_show_during_the_run(ran):
    assert any(stage.startswith("Extracting features") for stage in ran["stages"])
    assert any(stage.endswith(" s left") for stage in ran["stages"])
    assert ran["rows"][-1] > 0


def test_the_run_is_kept_in_the_users_documents(ran, app):
    assert Path(ran["folder"]).parent == Path(app.run("result = slicer.app.defaultScenePath"), "LNFeatureSelection")


def test_the_panel_gives_the_numbers_of_the_command_line(ran, reference):
    run = lnfs.open_run(ran["folder"])
    assert len(run.summary()) == 3 * len(PRESETS["quick"])
    for ours, theirs in zip(run.table("summary"), reference.table("summary"), strict=True):
        assert ours == pytest.approx(theirs, abs=1e-9)
    assert ran["verdict"] == reference.verdict("pathologic")
    shown = {cells[0]: cells[2] for cells in ran["ranking"]}
    for row in reference.summary("pathologic"):
        assert shown[row["selector"]] == f"{row['bacc_heldout']:.2f} ({row['bacc_low']:.2f}–{row['bacc_high']:.2f})"


def test_target_and_selector_choose_what_is_shown(panel, ran, reference):
    panel.choose_target("ecs")
    panel.click_selector("RFE10")
    shown, expected = panel.results(), reference.table("selected_features", "ecs", "RFE10")
    assert shown["verdict"] == reference.verdict("ecs")
    assert shown["plot"]
    assert shown["plot_file"] != ran["plot_file"]
    assert shown["features"] == [[row["name"], row["type"], f"{row['count']}/{row['out_of']}"] for row in expected]
    meaning, width = panel.click_feature(1)
    assert meaning.startswith(describe_feature(expected[1]["feature"]))
    assert width > 250
    panel.choose_target("pathologic")


def test_the_plot_enlarges_and_follows_the_theme(app, panel):
    def brightness():
        with Image.open(panel.results()["plot_file"]) as picture:
            return ImageStat.Stat(picture.convert("L")).median[0]

    assert panel.enlarge_plot() > 1.5 * panel.results()["plot"]
    assert brightness() > 200
    app.steps("common").set_theme(True)
    assert brightness() < 60
    app.steps("common").set_theme(False)


def test_a_misclassified_node_leads_to_its_image_and_a_new_class_dates_the_results(app, panel):
    patient, scan, node, node_class, _ = panel.results()["mistakes"][2]
    panel.click_mistake(2)
    assert panel.node_on_show() == [patient, scan, node, node_class]
    room = 'slicer.util.getModuleLogic("LNFeatureSelection").room'
    app.run(f"{room}.set_class({'pathologic' if node_class == 'ecs' else 'ecs'!r})")
    assert "older than the labels" in panel.results()["warning"]
    assert "fitted to the old ones" in panel.think_better_of_freezing()
    app.run(f"{room}.undo()")


def test_export_copies_a_table_or_everything_but_the_path_of_the_input(panel, ran, folder):
    panel.export("Features", folder / "my features")
    assert (folder / "my features.csv").read_bytes() == Path(ran["folder"], "features.csv").read_bytes()
    panel.export("Everything", folder / "all.zip")
    with zipfile.ZipFile(folder / "all.zip") as archive:
        assert "source.json" not in archive.namelist()
        archive.extractall(folder / "unpacked")
    assert lnfs.open_run(folder / "unpacked").summary() == lnfs.open_run(ran["folder"]).summary()


def test_a_signature_predicts_as_on_the_command_line_and_changes_no_class(panel, cohort, folder):
    before = panel.classes()
    panel.tick_only("SDA10")
    panel.press_run()
    panel.click_selector("SDA10")
    assert panel.freeze(folder / "model.json").startswith("SDA10 signature of 10 features for pathologic")
    shown = panel.predict()
    assert main(["predict", str(folder / "model.json"), str(cohort), "--out", str(folder / "theirs.csv")]) == 0

    def probabilities(path):
        return {(row["patient"], row["scan"], row["node"]): float(row["probability"]) for row in read_csv(path)}

    assert probabilities(Path(shown["path"])) == pytest.approx(probabilities(folder / "theirs.csv"), abs=1e-9)
    assert len(shown["rows"]) == len(shown["on_nodes"]) == 54
    assert [caption.split()[0] for caption in shown["on_nodes"]] == [cells[1] for cells in shown["rows"]]
    assert len(shown["contributions"]) == 10
    assert "Balanced accuracy" in shown["summary"]
    assert panel.classes() == before


def test_a_run_of_the_command_line_opens_and_another_folder_does_not(app, panel, ran, reference, folder):
    panel.open_past_run(reference.folder)
    shown = panel.results()
    assert (shown["folder"], shown["ranking"]) == (str(reference.folder), ran["ranking"])
    panel.open_past_run(folder)
    (message,) = app.steps("common").dismiss_messages()
    assert "not a run folder" in message
