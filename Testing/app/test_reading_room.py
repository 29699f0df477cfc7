"""The reading room in the real application."""

import shutil

import pydicom
import pytest

from lnfs.cohort.study import Study
from lnfs.demo.cohort import make_demo
from lnfs.imaging.segments import declared_segments
from support.pages import examples
from support.reading import contents
from support.scans import FRAME, scan, write_rtstruct, write_series
from support.slicer_app import Slicer

KEYS = {"non-pathologic": "N", "pathologic": "P", "ecs": "E"}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return make_demo(tmp_path_factory.mktemp("demo"), patients=4, labelled=False)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Slicer(tmp_path_factory.mktemp("home")) as app:
        yield app


@pytest.fixture
def app(running):
    running.steps("reading").start()
    running.run("room = slicer.util.getModuleLogic('LNFeatureSelection').room")
    yield running
    running.run("room.close_study(); slicer.mrmlScene.Clear()")
    assert running.steps("common").dismiss_messages() == []


@pytest.fixture
def reader(app, demo, tmp_path):
    """The steps of a reader who has a study of the demo open."""
    app.run(f"room.create_study({str(tmp_path / 'study')!r}, {str(demo)!r})")
    return app.steps("reading")


def test_labels_given_by_keyboard_outlive_a_crash_and_a_mistake_leads_back_to_its_image(demo, tmp_path):
    labelled = make_demo(tmp_path / "answers", patients=4)
    files = [row.split(",")[3] for row in labelled.read_text().splitlines()[1:]]
    answers = [node.tag.node_class for file in files for node in declared_segments(labelled.parent / file)]
    originals, keys = contents(demo.parent), [KEYS[name] for name in answers]
    with Slicer(tmp_path / "home") as app:
        reader = app.steps("reading")
        reader.start()
        reader.new_study_from_table(demo, tmp_path / "study")
        assert reader.shown()["summary"] == "study: 0 of 36 nodes labelled, in 12 scans."
        reader.press(*keys[:22])
        reader.send_key(keys[22])
        app.kill()
    shutil.move(tmp_path / "study", tmp_path / "moved")
    with Slicer(tmp_path / "home") as app:
        reader = app.steps("reading")
        reader.start()
        app.run(f"slicer.util.getModuleLogic('LNFeatureSelection').room.open_study({str(tmp_path / 'moved')!r})")
        shown = reader.shown()
        assert shown["classes"] == answers[:23] + [""] * 13
        assert shown["chosen"][:2] == ["synthetic-03", "planning"]
        assert "level III" in shown["chosen"][2]
        reader.press("J", *keys[23:])
        assert reader.shown()["classes"] == answers
        patient, name, node, node_class, _ = reader.run_and_open_first_mistake()
        assert reader.in_the_middle_of_the_views() == [[f"{patient} {name}", node]] * 3
        warning = "result = slicer.util.getModuleWidget('LNFeatureSelection').sections['results'].warning.text"
        assert app.run(warning) == ""
        reader.press("N" if node_class == "ecs" else "E")
        assert "older than the labels" in app.run(warning)
    assert contents(demo.parent) == originals


def test_drawing_shares_the_keyboard_with_segment_editor_and_is_saved_unasked(app, reader, tmp_path):
    reader.press("A")
    shown = reader.shown()
    assert (shown["tool"], shown["nodes"][3][2]) == ("Paint", "⚠ empty segment")
    reader.paint(-30)
    one_dab = reader.shown()["voxels"]
    reader.paint(-55)
    assert "2 separate parts" in reader.shown()["faults"]
    reader.press("E", "K", "Q", "W", "W", "W")
    assert reader.shown()["chosen"][2] == "Node 4"
    reader.press("Z")
    shown = reader.shown()
    assert (shown["voxels"], shown["nodes"][3][1]) == (one_dab, "ECS")
    reader.press("Y", "3")
    shown = reader.shown()
    assert (shown["voxels"] > one_dab, shown["tool"]) == (True, "Erase")
    shutil.copytree(tmp_path / "study", tmp_path / "as a crash would leave it")
    app.run(f"room.open_study({str(tmp_path / 'as a crash would leave it')!r})")
    assert [reader.shown()[part] for part in ("chosen", "voxels")] == [shown["chosen"], shown["voxels"]]
    reader.press("PageDown", "A")
    reader.paint(-30)
    assert reader.shown()["voxels"] > 0
    app.run("slicer.util.getModuleWidget('LNFeatureSelection').sections['label'].editor.box.collapsed = True")


def test_keys_label_nothing_while_typing_when_held_down_or_in_another_module(app, reader):
    reader.type_into("patient", "pen")
    reader.send_key("P", repeating=True)
    app.run("slicer.util.selectModule('Data')")
    reader.press("P")
    reader.start()
    shown = reader.shown()
    assert (shown["worklist"][0][0], any(shown["classes"])) == ("pen", False)
    reader.press("P", "N", "U")
    assert reader.shown()["classes"][:2] == ["pathologic", ""]
    assert reader.unexplained_controls() == []


def test_continue_opens_the_last_study_and_outlasts_closing_the_scene(app, reader):
    reader.press("J", "E")
    reader.push("study", "close_study")
    assert reader.shown()["worklist"] == []
    reader.push("study", "resume")
    assert reader.shown()["nodes"][1][1] == "ECS"
    app.run("slicer.mrmlScene.Clear()")
    reader.push("study", "next_unlabelled")
    reader.press("P")
    assert reader.shown()["classes"][:3] == ["pathologic", "ecs", ""]


def test_keys_still_label_when_the_last_button_pressed_turns_grey(app, reader):
    app.run("[room.set_class('ecs', node) for node in room.nodes()[:-1]]; room.open_scan(room.scans()[-2])")
    reader.push("study", "next")
    reader.press("P")
    shown = reader.shown()
    assert (shown["classes"][-1], shown["worklist"][-1][0]) == ("pathologic", "synthetic-04")


def test_a_prediction_stands_beside_the_readers_class_and_changes_no_file(app, reader, tmp_path):
    reader.press("N")
    before = contents(tmp_path / "study")
    app.run("room.show_predictions({('synthetic-01', 'staging', 'Segment_1'): 'ecs (0.91)'})")
    assert [row[1:3] for row in reader.shown()["nodes"][:2]] == [["Non-pathologic", "ecs (0.91)"], ["unlabelled", ""]]
    assert contents(tmp_path / "study") == before


def test_a_key_that_waited_while_a_scan_loaded_labels_nothing(app, reader):
    reader.press("P", "P")
    reader.type_ahead("N", "E")
    assert reader.shown()["classes"][2:4] == ["non-pathologic", ""]


def test_own_classes_get_keys(app, reader):
    app.run("room.set_classes(['benign', 'malignant', '<b>x</b> & y'])")
    reader.press("E", "M", "C")
    assert reader.shown()["classes"][:3] == ["benign", "malignant", "<b>x</b> & y"]


def test_a_change_from_elsewhere_is_noticed_and_the_reader_chooses(app, reader, tmp_path):
    study = Study(tmp_path / "study")
    first, second, *_ = map(study.segmentation, study.scans)
    app.run(f"__import__('shutil').copy({str(second)!r}, {str(first)!r}); room.label('ecs')")
    assert "here and elsewhere" in reader.shown()["notice"]
    assert first.read_bytes() == second.read_bytes()
    reader.push("study", "keep_mine")
    assert declared_segments(first)[0].tag.node_class == "ecs"
    shutil.copy(second, first)
    app.steps("common").pause(2.5)
    assert not any(reader.shown()["classes"])


def test_the_scenes_segments_wait_for_volume_and_patient(app, demo):
    folder, reader = demo.parent / "synthetic-01", app.steps("reading")
    for name in ("staging", "planning"):
        app.run(f"slicer.util.loadVolume({str(folder / name)!r} + '.nrrd')")
    app.run(f"slicer.util.loadSegmentation({str(folder / 'planning.seg.nrrd')!r})")
    assert [row[2:4] for row in reader.shown()["nodes"]] == [["synthetic-01", "?"]] * 3
    reader.choose_node(1)
    app.run("box = slicer.util.getModuleWidget('LNFeatureSelection').sections['label'].volume")
    app.run("box.setCurrentIndex(1); box.activated(1)")
    reader.type_into("patient", "anna")
    reader.press("E")
    nodes = reader.shown()["nodes"]
    assert nodes[1][1:4] == ["ECS", "anna", "planning"]
    assert reader.in_the_middle_of_the_views() == [["planning", nodes[2][0]]] * 3


def test_a_study_from_the_dicom_database_has_its_contours_and_no_invented_patient(app, tmp_path):
    for seed, patient in enumerate(("", "4711")):
        own = {"PatientID": patient, "PatientName": f"Doe^{seed}", "StudyInstanceUID": f"1.2.{seed}"}
        write_series(
            tmp_path / "dicom" / str(seed), scan(seed), change=lambda _, own=own: own | {"StudyDate": "20200131"}
        )
    squares = [[(5, 5, z), (15, 5, z), (15, 15, z), (5, 15, z)] for z in (3, 4, 5)]
    path = write_rtstruct(tmp_path / "dicom" / "rs.dcm", scan(), {"level II": squares})
    structures = pydicom.dcmread(path)
    structures.update(own | {"SeriesInstanceUID": "1.9", "FrameOfReferenceUID": FRAME})
    structures.save_as(path)
    reader = app.steps("reading")
    reader.import_dicom(tmp_path / "database", tmp_path / "dicom")
    assert reader.patients_of_loaded_series() == ["", "4711"]
    listed, reason = reader.new_study_from_dicom(tmp_path / "study", ["anna"])
    assert listed == [["", "2020-01-31 ct", "10 CT", ""], ["4711", "2020-01-31 ct", "10 CT", "1"]]
    assert "Enter the patient" in reason
    assert [(row[0], row[2]) for row in reader.shown()["worklist"]] == [("anna", "no nodes"), ("4711", "1 to label")]


def test_the_guides_recipes_run_as_they_stand_without_a_window(tmp_path):
    write_series(tmp_path / "dicom", scan())
    with Slicer(tmp_path, window=False) as app:
        app.steps("reading").import_dicom(tmp_path / "database", tmp_path / "dicom")
        for _, recipe in examples("labelling"):
            app.run(recipe)
    study = Study(next(tmp_path.rglob("study.json")))
    assert len(study.scans) == 7
    assert "reactive" in [
        node.tag.node_class for key in study.scans for node in declared_segments(study.segmentation(key))
    ]
