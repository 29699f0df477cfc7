"""A study in the reading room."""

import errno
import shutil

import numpy as np
import pytest
import slicer

import lnfs
import lnfs.cli
from LNFeatureSelectionLib.reading.palette import class_colour
from LNFeatureSelectionLib.reading.room import ReadingRoom
from lnfs.cohort.study import Study
from lnfs.errors import InputError
from lnfs.imaging.masks import read_segments
from lnfs.imaging.segments import declared_segments
from lnfs.imaging.write import write_segments
from support.reading import contents, small_cohort
from support.reading_scene import erase_lowest_slice, load_pair
from support.scans import FIRST, scan, segment


@pytest.fixture
def folder(room, tmp_path):
    room.create_study(tmp_path / "study", small_cohort(tmp_path / "source"))
    return tmp_path / "study"


@pytest.fixture
def refusing(monkeypatch):
    """A list of the folders in which the disk is full."""
    import lnfs.files

    folders, mkdir = [], lnfs.files.Path.mkdir

    def guarded(path, *arguments, **options):
        if any(map(path.is_relative_to, folders)):
            raise OSError(errno.ENOSPC, "No space left on device")
        mkdir(path, *arguments, **options)

    monkeypatch.setattr(lnfs.files.Path, "mkdir", guarded)
    yield folders
    folders.clear()


def on_disk(folder):
    study = Study(folder)
    return [each.tag.node_class for key in study.scans for each in declared_segments(study.segmentation(key))]


def change_elsewhere(room):
    write_segments(room.study.segmentation(room.scan.key), [segment("theirs", FIRST, "pathologic")], scan())


def test_one_call_a_node_labels_the_study_with_one_scan_in_memory(scene, room, folder, tmp_path):
    source, count = contents(tmp_path / "source"), scene.GetNumberOfNodes()
    given = ["ecs", "pathologic", "non-pathologic"] * 2
    for done, name in enumerate(given, 1):
        room.label(name)
        assert on_disk(folder)[:done] == given[:done]
    assert scene.GetNumberOfNodes() == count
    assert room.scene_nodes()[1].GetSegmentation().GetSegment("b").GetColor() == class_colour(given[-1], given)
    assert contents(tmp_path / "source") == source


def test_looking_changes_no_file(room, folder):
    before = contents(folder)
    for _ in room.nodes():
        room.step_node()
    room.close_study()
    assert contents(folder) == before


def test_choosing_a_node_centres_the_views_on_it(scene, room, folder):
    view = scene.AddNewNodeByClass("vtkMRMLSliceNode")
    room.step_node()
    centre = [view.GetSliceToRAS().GetElement(axis, 3) for axis in range(3)]
    assert centre == pytest.approx(np.multiply(scan().TransformIndexToPhysicalPoint((22, 18, 6)), (-1, -1, 1)))


def test_undo_goes_back_across_scans_and_restores_a_deleted_node(room, folder):
    size = room.inspect().voxels
    room.label("ecs")
    room.label("pathologic")
    room.remove_node(room.nodes()[0])
    room.step_scan(2)
    assert on_disk(folder)[:2] == ["pathologic", ""]
    room.undo()
    assert (on_disk(folder)[:2], room.inspect().voxels) == (["ecs", "pathologic"], size)
    room.undo()
    assert (on_disk(folder)[:2], room.node.name) == (["ecs", ""], "b")


def test_labelling_stays_in_a_scan_where_nodes_are_being_added(room, folder):
    first = room.scan
    room.add_node()
    for _ in range(3):
        room.label("ecs")
    assert (room.scan, room.scan.unlabelled) == (first, 0)


@pytest.mark.parametrize("leave", ["next scan", "close study", "close scene", "delete segmentation", "delete volume"])
def test_no_way_of_leaving_a_scan_discards_a_stroke(scene, room, folder, leave):
    node, (volume, segmentation) = room.node, room.scene_nodes()
    erase_lowest_slice(segmentation, "a")
    size = room.inspect().voxels
    {
        "next scan": room.step_scan,
        "close study": room.close_study,
        "close scene": scene.Clear,
        "delete segmentation": lambda: scene.RemoveNode(segmentation),
        "delete volume": lambda: scene.RemoveNode(volume),
    }[leave]()
    room.open_study(folder)
    assert (room.node, room.inspect().voxels) == (node, size)
    assert size < FIRST.sum()
    assert len(slicer.util.getNodesByClass("vtkMRMLVolumeNode")) == 1


def test_other_modules_tags_and_a_scan_emptied_of_nodes_survive(room, folder):
    room.scene_nodes()[1].GetSegmentation().GetSegment("a").SetTag("Other.tag", "a: b\\n")
    room.step_scan()
    for node in room.scan.nodes:
        room.remove_node(node)
    room.open_study(folder)
    assert room.scan.nodes == ()
    first = read_segments(room.study.segmentation(room.scans()[0].key), scan())[0]
    assert first.other_tags["Other.tag"] == "a: b\\n"
    room.add_node("new")
    room.set_class("ecs")
    assert on_disk(folder)[2] == "ecs"


def test_a_change_from_elsewhere_is_loaded_if_there_is_none_here(room, folder):
    change_elsewhere(room)
    room.poll()
    assert [node.name for node in room.scan.nodes] == ["theirs"]
    assert "changed elsewhere" in room.notice


@pytest.mark.parametrize(("keep_mine", "kept", "aside"), [(True, "ecs", "pathologic"), (False, "pathologic", "ecs")])
def test_a_conflict_blocks_the_run_until_it_is_settled(room, folder, keep_mine, kept, aside):
    change_elsewhere(room)
    room.set_class("ecs")
    assert on_disk(folder)[0] == "pathologic"
    room.open_study(folder)
    assert (room.conflict, room.nodes()[0].node_class) == (True, "ecs")
    with pytest.raises(InputError, match="here and elsewhere"):
        room.cohort_for_run(folder)
    other = room.resolve_conflict(keep_mine=keep_mine)
    assert (on_disk(folder)[0], room.nodes()[0].node_class) == (kept, kept)
    assert declared_segments(other)[0].tag.node_class == aside


def test_labels_given_while_the_study_is_full_reach_it_in_a_later_session(room, folder, refusing):
    refusing.append(folder)
    for _ in range(3):
        room.label("ecs")
    assert "No space left" in room.notice
    assert (on_disk(folder)[:3], room.readiness().nodes["ecs"]) == (["", "", ""], 3)
    room.close_study()
    refusing.clear()
    later = ReadingRoom()
    later.open_study(folder)
    later.cleanup()
    assert on_disk(folder) == ["ecs"] * 3 + [""] * 3


def test_a_scan_that_can_be_saved_nowhere_cannot_be_left(room, folder, refusing, tmp_path):
    refusing.append(tmp_path)
    for action in (lambda: room.label("ecs"), room.step_scan, room.close_study):
        with pytest.raises(InputError, match="NOT SAVED"):
            action()
    assert "NOT SAVED" in room.readiness().blockers[0]
    refusing.clear()
    room.poll()
    assert (on_disk(folder)[0], room.notice) == ("ecs", "")


@pytest.mark.parametrize("damage", ["cut contours", "cut header", "no contours", "cut image", "no image"])
def test_a_damaged_scan_is_named_and_left_alone_and_the_others_open(room, folder, damage):
    key = room.scan.key
    path = room.study.folder / room.study.scans[key].image if "image" in damage else room.study.segmentation(key)
    room.close_study()
    if "no" in damage:
        path.unlink()
    else:
        path.write_bytes(path.read_bytes()[: 60 if "header" in damage else -40])
    before = contents(folder)
    room.open_study(folder)
    with pytest.raises(InputError, match=key):
        room.open_scan(room.scans()[0])
    assert (contents(folder), key in room.notice) == (before, True)
    room.next_unlabelled()
    room.label("ecs")
    assert room.scans()[1].nodes[0].node_class == "ecs"
    room.remove_scan(room.scans()[0])
    assert room.cohort_for_run(folder) == folder / "cohort.csv"


def test_moving_the_studys_volume_moves_no_contour(scene, room, folder):
    before, volume = contents(folder), room.scene_nodes()[0]
    volume.SetOrigin(0, 0, 0)
    volume.AddCenteringTransform()
    room.step_scan()
    assert contents(folder) == before


@pytest.mark.parametrize("keep_mine", [True, False])
def test_a_scan_removed_elsewhere_keeps_the_work_done_on_it(room, folder, keep_mine):
    Study(folder).remove(room.scan.key)
    room.set_class("ecs")
    room.poll()
    aside = room.resolve_conflict(keep_mine=keep_mine)
    assert declared_segments(aside)[0].tag.node_class == "ecs"
    assert (len(room.scans()), on_disk(folder).count("ecs")) == (2 + keep_mine, keep_mine)


def test_a_damaged_table_blocks_the_run_but_not_the_labelling(room, folder):
    table = room.study.table.read_bytes()
    room.study.table.write_text("patient\n")
    room.poll()
    room.label("ecs")
    assert "cohort.csv" in room.readiness().blockers[0]
    room.study.table.write_bytes(table)
    room.poll()
    assert (on_disk(folder)[0], room.notice) == ("ecs", "")


def test_a_study_from_the_scene_has_its_values_classes_and_patients(room, tmp_path):
    source = small_cohort(tmp_path / "source", 2, ("ecs", "pathologic"))
    for name in ("p1", "p2"):
        room.set_volume(*load_pair(source.parent / name)[::-1])
    with pytest.raises(InputError, match="enter its patient"):
        room.create_study(tmp_path / "study")
    for name, each in zip(("p1", "p2"), room.scans(), strict=True):
        room.set_patient(name, each)
    room.create_study(tmp_path / "study")
    found, expected = (lnfs.extract(each, engine="builtin", jobs=1) for each in (tmp_path / "study", source))
    assert (found.patients, found.classes) == (expected.patients, expected.classes)
    np.testing.assert_allclose(found.values, expected.values, rtol=1e-9)


@pytest.fixture(scope="module")
def benchmarked(tmp_path_factory):
    from lnfs.cohort.study_import import add_scans, scans_in

    top = tmp_path_factory.mktemp("benchmarked")
    add_scans(Study.create(top / "study"), scans_in(small_cohort(top / "source", 6, ("ecs", "non-pathologic"))))
    options = ["--selectors", "ALL", "--repeats", "1", "--folds", "2", "--jobs", "1", "--engine", "builtin"]
    assert lnfs.cli.main(["benchmark", str(top / "study"), "--out", str(top / "run"), *options]) == 0
    return top


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (lambda room: room.set_class("pathologic"), "the class of 1 node"),
        (lambda room: room.set_patient("p2"), "2 nodes went"),
        (lambda room: (erase_lowest_slice(room.scene_nodes()[1], "a"), room.save()), "1 scan had nodes"),
    ],
)
def test_a_run_is_older_than_the_labels_after_an_edit_only(room, benchmarked, tmp_path, edit, said):
    room.open_study(shutil.copytree(benchmarked / "study", tmp_path / "study"))
    room.step_scan(), room.step_scan(-1)
    room.show_predictions({("p1", "staging", "a"): "pathologic"})
    assert room.changes_since(benchmarked / "run") == ""
    edit(room)
    assert said in room.changes_since(benchmarked / "run")


def test_a_row_opens_its_study_or_shows_a_plain_cohorts_scan_read_only(room, benchmarked):
    room.show_node("p4", "staging", "b", benchmarked / "source" / "cohort.csv")
    assert (slicer.util.getNode("p4 staging (read only)").GetImageData() is not None, room.nodes()) == (True, [])
    room.show_node("p4", "staging", "b", benchmarked / "study" / "cohort.csv")
    assert (room.scan.patient, room.node.name) == ("p4", "b")
    assert len(slicer.util.getNodesByClass("vtkMRMLVolumeNode")) == 1
    with pytest.raises(InputError, match="not in the open study"):
        room.show_node("p4", "staging", "c")
