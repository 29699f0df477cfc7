"""The scene's segments as nodes."""

import numpy as np
import pytest
import SimpleITK as sitk
import slicer
import vtk

import lnfs
from lnfs.cohort.tags import TAG_KEY
from lnfs.errors import InputError
from lnfs.imaging.write import write_segments
from support.reading import small_cohort
from support.reading_scene import erase_lowest_slice, load_pair, load_segmentation, load_volume
from support.scans import FIRST, LABELS, SECOND, cohort, save, scan, segment


def features(source, **settings):
    return lnfs.extract(source, settings=lnfs.ExtractionSettings(engine="builtin", **settings), jobs=1)


def scene_features(room, folder, **settings):
    for each in room.scans():
        room.set_patient("p", each)
    return features(room.cohort_for_run(folder / "export"), **settings)


def transform(scene, *nodes):
    motion = vtk.vtkTransform()
    motion.Translate(7, -3, 11)
    motion.RotateWXYZ(25, 1, 2, 3)
    parent = scene.AddNewNodeByClass("vtkMRMLLinearTransformNode")
    parent.SetMatrixTransformToParent(motion.GetMatrix())
    for node in nodes:
        node.SetAndObserveTransformNodeID(parent.GetID())
    return parent


def put_under_patient(scene, volume, name, patient_id=None):
    hierarchy = slicer.vtkMRMLSubjectHierarchyNode.ResolveSubjectHierarchy(scene)
    patient = hierarchy.CreateSubjectItem(hierarchy.GetSceneItemID(), name)
    study = hierarchy.CreateStudyItem(patient, "study")
    hierarchy.CreateItem(study, volume)
    if patient_id is not None:
        hierarchy.SetItemUID(patient, "DICOM", patient_id or "none")
        hierarchy.SetItemAttribute(patient, "DICOM.PatientID", patient_id)
        hierarchy.SetItemUID(study, "DICOM", "1.2.3")


@pytest.fixture
def pair(scene, tmp_path):
    small_cohort(tmp_path)
    return load_pair(tmp_path / "p1")


@pytest.mark.parametrize("direction", [np.eye(3), np.diag([1, 1, -1]), [[0.8, -0.6, 0], [0.6, 0.8, 0], [0, 0, 1]]])
@pytest.mark.parametrize("suffix", [".nrrd", ".nii.gz"])
def test_values_equal_the_command_lines(room, tmp_path, direction, suffix):
    image = scan()
    image.SetDirection(np.ravel(direction).astype(float).tolist())
    mask = sitk.GetImageFromArray(LABELS)
    mask.CopyInformation(image)
    files = save(tmp_path / f"ct{suffix}", image), save(tmp_path / f"mask{suffix}", mask[2:, 2:, 1:])
    load_volume(files[0]), load_segmentation(files[1])
    found, expected = (
        scene_features(room, tmp_path, wavelet=True),
        features(cohort(tmp_path, ("p", *files)), wavelet=True),
    )
    np.testing.assert_allclose(found.values, expected.values, rtol=1e-6, atol=1e-9)


def test_a_mask_on_another_grid_gives_the_command_lines_values(room, tmp_path):
    mask = sitk.GetImageFromArray(LABELS)
    mask.CopyInformation(scan())
    mask.SetSpacing(np.multiply(mask.GetSpacing(), 0.5).tolist())
    files = save(tmp_path / "ct.nrrd", scan()), save(tmp_path / "mask.nrrd", mask)
    load_volume(files[0]), load_segmentation(files[1])
    expected = features(cohort(tmp_path, ("p", *files)))
    np.testing.assert_allclose(scene_features(room, tmp_path).values, expected.values, rtol=1e-9)


def test_overlapping_segments_saved_by_slicer_keep_their_own_voxels(room, shared_data, tmp_path):
    files = [
        shared_data / "slicer-segmentations" / name for name in ("CTChest4.nrrd", "SegmentationOverlapping.seg.nrrd")
    ]
    load_volume(files[0]), load_segmentation(files[1])
    found, expected = scene_features(room, tmp_path), features(cohort(tmp_path, ("p", *files)))
    assert found.nodes == expected.nodes
    np.testing.assert_allclose(found.values, expected.values, rtol=1e-6)


@pytest.mark.parametrize("hardened", [None, 0, 1])
def test_a_parent_transform_changes_no_value(scene, room, pair, tmp_path, hardened):
    expected = scene_features(room, tmp_path)
    transform(scene, *pair)
    if hardened is not None:
        pair[hardened].HardenTransform()
    found = scene_features(room, tmp_path)
    plain = ["Maximum2D" not in name for name in found.names]
    np.testing.assert_allclose(found.values[:, plain], expected.values[:, plain], rtol=1e-6)


@pytest.mark.parametrize("kind", ["linear", "warping"])
def test_a_transform_on_the_segmentation_alone_moves_its_nodes(scene, room, pair, kind):
    before = room.inspect(room.nodes()[0])
    shift = np.multiply(pair[0].GetSpacing(), (-3, 0, 0))
    if kind == "linear":
        motion = vtk.vtkTransform()
        motion.Translate(shift)
    else:
        motion, ends = vtk.vtkThinPlateSplineTransform(), (vtk.vtkPoints(), vtk.vtkPoints())
        for corner in np.vstack([np.eye(3) * 300, -np.eye(3) * 300]):
            ends[0].InsertNextPoint(corner), ends[1].InsertNextPoint(corner + shift)
        motion.SetBasisToR(), motion.SetSourceLandmarks(ends[0]), motion.SetTargetLandmarks(ends[1])
    parent = scene.AddNewNodeByClass("vtkMRMLTransformNode")
    parent.SetAndObserveTransformToParent(motion)
    pair[1].SetAndObserveTransformNodeID(parent.GetID())
    after = room.inspect(room.nodes()[0])
    assert (after.voxels, after.start) == (before.voxels, (before.start[0] + 3, *before.start[1:]))


def test_a_surface_is_filled_on_the_volumes_grid(scene, room, tmp_path):
    volume = load_volume(save(tmp_path / "ct.nrrd", scan()))
    bounds, sphere = [0.0] * 6, vtk.vtkSphereSource()
    volume.GetRASBounds(bounds)
    sphere.SetCenter(np.reshape(bounds, (3, 2)).mean(axis=1))
    sphere.SetRadius(6), sphere.SetThetaResolution(60), sphere.SetPhiResolution(60), sphere.Update()
    segmentation = scene.AddNewNodeByClass("vtkMRMLSegmentationNode")
    segmentation.SetSourceRepresentationToClosedSurface()
    segmentation.AddSegmentFromClosedSurfaceRepresentation(sphere.GetOutput(), "ball")
    assert room.inspect(room.nodes()[0]).volume_mm3 == pytest.approx(4 / 3 * np.pi * 6**3, rel=0.06)
    assert not segmentation.GetSegmentation().ContainsRepresentation("Binary labelmap")


def test_empty_and_clipped_segments_are_shown_and_listed_not_measured(room, tmp_path):
    write_segments(tmp_path / "nodes.seg.nrrd", [segment("whole", FIRST), segment("cut", SECOND)], scan())
    save(tmp_path / "ct.nrrd", scan()[:22, :, :])
    load_pair(tmp_path)[1].GetSegmentation().AddEmptySegment("", "nothing")
    reasons = ["partly outside the image", "empty segment"]
    assert [room.inspect(node).problem.reason for node in room.nodes()[1:]] == reasons
    table = scene_features(room, tmp_path)
    assert (table.nodes, [left.reason for left in table.excluded]) == (("whole",), reasons)


def test_a_run_waits_for_the_patient(room, pair, tmp_path):
    pair[0].SetName("Patient_017")
    assert room.readiness().blockers == ("Patient_017: enter its patient.",)
    with pytest.raises(InputError, match="enter its patient"):
        room.cohort_for_run(tmp_path / "export")
    with pytest.raises(InputError, match="enter the patient's ID"):
        room.set_patient(" n/a", room.scans()[0])


@pytest.mark.parametrize(("patient_id", "expected"), [(None, "Anna"), ("4711", "4711"), ("", ""), ("1.2.3", "")])
def test_the_patient_comes_from_the_hierarchy_but_not_from_a_dicom_name(scene, room, pair, patient_id, expected):
    assert room.scans()[0].patient == ""
    put_under_patient(scene, pair[0], "Anna", patient_id)
    assert room.scans()[0].patient == expected


def test_a_tag_that_names_another_patient_blocks_until_the_user_decides(scene, room, tmp_path):
    write_segments(tmp_path / "nodes.seg.nrrd", [segment("a", FIRST, patient="Bert")], scan())
    save(tmp_path / "ct.nrrd", scan())
    volume, _ = load_pair(tmp_path)
    assert room.scans()[0].patient == "Bert"
    put_under_patient(scene, volume, "Anna")
    assert "different patients ('Bert', 'Anna')" in room.readiness().blockers[0]
    room.set_patient("Carl", room.scans()[0])
    assert (room.scans()[0].patient, room.scans()[0].problem) == ("Carl", "")


def test_the_volume_is_never_guessed_between_several_nor_from_the_last_one_left(scene, room, pair, tmp_path):
    other = load_volume(tmp_path / "p2" / "ct.nrrd")
    assert "choose the volume" in room.readiness().blockers[0]
    room.set_volume(pair[1], pair[0])
    assert [len(each.nodes) for each in room.scans()] == [2, 0]
    scene.RemoveNode(pair[0])
    assert [(each.key, len(each.nodes)) for each in room.scans()] == [(other.GetID(), 0), (pair[1].GetID(), 2)]


def test_a_labelled_segmentation_keeps_its_volume_when_another_is_loaded(room, pair, tmp_path):
    room.set_class("ecs", room.nodes()[0])
    load_volume(tmp_path / "p2" / "ct.nrrd")
    assert room.scan_of(room.nodes()[0]).key == pair[0].GetID()


def test_each_row_leads_back_to_its_node_though_ids_and_names_repeat(room, pair, tmp_path):
    room.set_volume(pair[1], pair[0])
    room.set_volume(twin := load_segmentation(tmp_path / "p1" / "nodes.seg.nrrd"), pair[0])
    for segment_id in "ab":
        erase_lowest_slice(twin, segment_id)
    room.set_volume(*load_pair(tmp_path / "p2")[::-1])
    table, reached = scene_features(room, tmp_path), []
    for row in zip(table.patients, table.scans, table.columns["segment_id"], strict=True):
        room.show_node(*row)
        reached.append(room.node)
    assert reached == room.nodes()
    assert len(reached) == 6


@pytest.mark.parametrize("form", ["seg.nrrd", "mrb"])
def test_classes_and_patient_survive_renaming_reordering_and_saving(scene, room, pair, tmp_path, form):
    room.set_classes(["ecs", "крупный | 2:1"])
    room.set_patient("Zoë|1", room.scans()[0])
    for node, name in zip(room.nodes(), room.classes(), strict=True):
        room.set_class(name, node)
    pair[1].GetSegmentation().GetSegment("a").SetName("b")
    pair[1].GetSegmentation().SetSegmentIndex("a", 1)
    if form == "mrb":
        assert scene.WriteToMRB(str(tmp_path / "scene.mrb"))
        scene.Clear(True)
        assert scene.ReadFromMRB(str(tmp_path / "scene.mrb"))
    else:
        assert pair[1].GetStorageNode().WriteData(pair[1])
        scene.Clear(True)
        load_pair(tmp_path / "p1")
    assert [(node.segment_id, node.node_class) for node in room.nodes()] == [("b", "крупный | 2:1"), ("a", "ecs")]
    assert room.scans()[0].patient == "Zoë|1"


def test_undoing_a_stroke_keeps_the_class_and_the_redo(room, pair):
    node, history = room.nodes()[0], slicer.vtkSegmentationHistory()
    history.SetSegmentation(pair[1].GetSegmentation())
    history.SaveState()
    whole = room.inspect(node).voxels
    erase_lowest_slice(pair[1], "a")
    room.set_class("ecs", node)
    history.RestorePreviousState()
    assert (room.inspect(node).voxels, room.nodes()[0].node_class) == (whole, "ecs")
    history.RestoreNextState()
    assert room.inspect(node).voxels < whole


def test_a_damaged_tag_blocks_the_run_and_is_named(room, pair):
    room.set_patient("p", room.scans()[0])
    pair[1].GetSegmentation().GetSegment("a").SetTag(TAG_KEY, "{")
    assert "Segment 'a': the LNFeatureSelection tag is damaged" in room.readiness().blockers[0]


def test_readiness_counts_nodes_and_patients(room, tmp_path):
    small_cohort(tmp_path, classes=("ecs", ""))
    for name in ("p1", "p2", "p3"):
        room.set_volume(*load_pair(tmp_path / name)[::-1])
        room.set_patient(name.replace("p3", "P1"), room.scans()[-1])
    ready = room.readiness()
    assert (ready.nodes["ecs"], ready.patients["ecs"], ready.unlabelled) == (3, 2, 3)
    assert "two classes" in ready.blockers[0]
    for node in room.nodes()[1:4:2]:
        room.set_class("Non pathologic", node)
    assert room.readiness().blockers == ()
