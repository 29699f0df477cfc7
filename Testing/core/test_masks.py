from pathlib import Path

import numpy as np
import pytest
import SimpleITK as sitk
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from lnfs.cohort.tags import NodeTag
from lnfs.errors import InputError
from lnfs.imaging.inspect import inspect_mask
from lnfs.imaging.masks import read_segments
from lnfs.imaging.segments import Segment
from lnfs.imaging.write import write_segments
from support.engine import as_image, ball
from support.scans import FIRST, LABELS, SECOND, SHAPE, placed, save, scan, segment

OVERLAPPING = ball(SHAPE, (4, 11, 12), (2, 4, 4))
ORIENTATIONS = ["LPS", "RAS", "LPI", "PIR", "SAL", "IRA"]


def read(path):
    return {found.name: placed(found, scan()) for found in read_segments(path, scan()) if found.mask}


@pytest.mark.parametrize("dtype", [np.uint8, np.int32, np.float32])
def test_a_label_map_gives_one_segment_for_each_value(tmp_path, dtype):
    found = read(save(tmp_path / "m.nii.gz", (FIRST * 255 + SECOND * 7).astype(dtype)))
    np.testing.assert_equal(found, {"7": SECOND, "255": FIRST})


def test_numbered_files_are_not_stacked(tmp_path):
    paths = [save(tmp_path / f"{level}.nrrd", as_image(FIRST)[:, :, level : level + 1]) for level in (3, 4, 5)]
    (only,) = read(paths[1]).values()
    assert only.sum() == only[4].sum() == FIRST[4].sum()


def test_a_scan_or_probability_map_is_not_taken_for_labels(tmp_path):
    soft = ndimage.gaussian_filter(FIRST.astype(float), 1)
    voxels = sitk.GetArrayFromImage(scan())
    for array, cause in [
        (voxels - 1000, "values run from"),
        (voxels + 1000, "no background"),
        (np.abs(voxels) * FIRST, "from voxel to voxel"),
        (soft, "not whole numbers"),
        ((soft * 255).astype(np.uint8), "from voxel to voxel"),
        (np.where(FIRST, np.nan, 0), "not whole numbers"),
    ]:
        with pytest.raises(InputError, match=f"m.nii: not a label map: .*{cause}"):
            read(save(tmp_path / "m.nii", array))


def test_a_mask_that_has_lost_its_geometry_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"lost its geometry.*\[0.7, 0.8, 2.0\]"):
        read_segments(save(tmp_path / "m.nii", sitk.GetImageFromArray(LABELS)), scan(origin=(-2, -2, -2)))


def test_the_stored_sample_opens():
    first, second = read_segments(Path(__file__).parents[1] / "samples" / "tags-1.seg.nrrd", scan())
    assert (first.name, first.tag, second.tag) == ("левый", NodeTag("ecs", "synthetic|1"), NodeTag())
    np.testing.assert_equal([placed(first, scan()), placed(second, scan())], [FIRST, OVERLAPPING])


def test_many_small_nodes_are_still_labels(tmp_path):
    labels = np.kron(np.arange(40).reshape(2, 4, 5), np.ones((2, 2, 2))).astype(np.uint8)
    assert len(read(save(tmp_path / "m.nrrd", labels))) == 39


def test_overlapping_empty_and_tagged_segments_survive_a_file(tmp_path):
    names = ["лимфоузел 1", "颈部 a:=b\\n|c", "empty\nnode"]
    tag = NodeTag("ecs", "Müller | 7\\", "staging")
    segments = [
        Segment("a", names[0], 9, tag=tag, mask=as_image(FIRST), color=(1, 0.5, 0), other_tags={"Other": "x:y"}),
        segment(names[1], OVERLAPPING),
        Segment("c", names[2], 1),
    ]
    write_segments(tmp_path / "m.seg.nrrd", segments, scan())
    first, second, third = found = read_segments(tmp_path / "m.seg.nrrd", scan())
    assert [each.name for each in found] == names
    assert (first.id, first.tag, first.color, first.other_tags) == ("a", tag, (1, 0.5, 0), {"Other": "x:y"})
    assert (second.layer, third.problem.reason) == (1, "empty segment")
    np.testing.assert_equal(read(tmp_path / "m.seg.nrrd"), {names[0]: FIRST, names[1]: OVERLAPPING})


def test_a_file_without_segments_gives_none(tmp_path):
    write_segments(tmp_path / "m.seg.nrrd", [], scan())
    assert read_segments(tmp_path / "m.seg.nrrd", scan()) == []


@pytest.mark.parametrize("join", [sitk.Compose, sitk.JoinSeries], ids=["slicer 4.10", "slicer 4.5"])
def test_old_files_have_a_layer_for_each_segment(tmp_path, join):
    layers = join([as_image(FIRST), as_image(OVERLAPPING) * 255])
    path = save(tmp_path / "m.seg.nrrd", layers, Segment0_ID="a", Segment0_Name="one", Segment1_ID="b")
    np.testing.assert_equal(read(path), {"one": FIRST, "b": OVERLAPPING})


def test_values_and_layers_come_from_each_header(tmp_path):
    notes = {"Segment0_ID": "a", "Segment0_LabelValue": 2, "Segment1_ID": "b", "Segment1_LabelValue": 1}
    np.testing.assert_equal(read(save(tmp_path / "m.seg.nrrd", LABELS, **notes)), {"a": SECOND, "b": FIRST})
    with pytest.raises(InputError, match="same layer and label value"):
        read(save(tmp_path / "m.seg.nrrd", LABELS, **notes | {"Segment1_LabelValue": 2}))


def test_a_name_in_a_legacy_encoding_does_not_stop_the_reading(tmp_path):
    path = save(tmp_path / "m.seg.nrrd", FIRST, Segment0_ID="a", Segment0_Name="MXller")
    path.write_bytes(path.read_bytes().replace(b"MXller", b"M\xfcller"))
    np.testing.assert_equal(read(path), {"M\ufffdller": FIRST})


def test_layers_without_segments_are_refused(tmp_path):
    with pytest.raises(InputError, match="2 volumes but names no segments"):
        read(save(tmp_path / "m.nrrd", sitk.Compose([as_image(FIRST), as_image(SECOND)])))


@pytest.mark.parametrize("orientation", ORIENTATIONS)
def test_a_cropped_mask_in_any_orientation_lands_on_the_same_voxels(tmp_path, orientation):
    mask = sitk.DICOMOrient(as_image(LABELS)[3:30, 2:25, 1:], orientation)
    np.testing.assert_equal(read(save(tmp_path / "m.nii", mask)), {"1": FIRST, "2": SECOND})


@pytest.mark.parametrize("factor", [2, 3])
def test_a_finer_mask_lands_on_the_same_voxels(tmp_path, factor):
    mask = sitk.Expand(as_image(LABELS), [factor] * 3, sitk.sitkNearestNeighbor)
    np.testing.assert_equal(read(save(tmp_path / "m.nrrd", mask)), {"1": FIRST, "2": SECOND})


@given(st.integers(0, 2**32 - 1))
def test_an_oblique_mask_takes_each_voxel_from_its_nearest_neighbour(seed):
    random, image = np.random.default_rng(seed), scan()
    inside = random.random((4, 5, 6)) < 0.6
    mask = as_image(inside, random.uniform(0.5, 1, 3), image.TransformIndexToPhysicalPoint((16, 14, 5)))
    mask.SetDirection(np.linalg.qr(random.normal(size=(3, 3)))[0].ravel())
    ours = placed(Segment("", "", 1, mask=mask), image)
    theirs = sitk.GetArrayFromImage(sitk.Resample(mask, image, interpolator=sitk.sitkNearestNeighbor)) == 1
    assert (ours != theirs).sum() <= 2  # centres within a thousandth of a voxel of a border


def test_the_share_outside_the_image_is_given():
    cube = np.ones((4, 4, 4), bool)
    for index, share, reason in [
        ((0, 0, 0), 0, None),
        ((28, 24, 6), 0, None),
        ((-1, 5, 5), 0.25, "partly outside the image"),
        ((30, 5, 8), 0.75, "partly outside the image"),
        ((-400, 5, 5), 1, "outside the image"),
        ((5, 5, 10), 1, "outside the image"),
    ]:
        node = inspect_mask(as_image(cube, origin=scan().TransformIndexToPhysicalPoint(index)), scan())
        assert (node.voxels, node.outside, node.problem and node.problem.reason) == (64, share, reason)
        assert not share or f"{share:.0%}" in node.problem.detail


def test_parts_slices_and_volume_are_counted():
    both = inspect_mask(as_image(LABELS), scan())
    assert both.parts == tuple(sorted((FIRST.sum(), SECOND.sum()), reverse=True))
    assert both.volume_mm3 == pytest.approx(np.count_nonzero(LABELS) * 0.7 * 0.8 * 2)
    assert both.flags == {"fragmented": "It has 2 separate parts, of {}, {} voxels.".format(*both.parts)}
    assert list(inspect_mask(as_image(FIRST)[:, :, 4:5], scan()).flags) == ["single slice"]
    assert inspect_mask(as_image(FIRST), scan()).flags == {}
    assert inspect_mask(as_image(LABELS * 0), scan()).problem.reason == "empty segment"
    speck = as_image(np.ones((1, 1, 1), bool), (0.1, 0.1, 0.1), (-101, 18.2, 41))
    assert inspect_mask(speck, scan()).problem.reason == "smaller than a voxel"


def test_a_mask_with_a_wrong_voxel_size_is_dealt_with_quickly():
    assert inspect_mask(as_image(FIRST, spacing=(900, 0.8, 2)), scan()).outside == 1
    with pytest.raises(InputError, match="limit of 268,435,456"):
        inspect_mask(as_image(FIRST, spacing=(700, 800, 2000)), scan())


def ellipsoid(long, short, height, turn, spacing=(0.5, 0.6, 2.0)):
    z, y, x = (axis * step for axis, step in zip(np.ogrid[-12:13, -35:36, -40:41], spacing[::-1], strict=True))
    along, across = x * np.cos(turn) + y * np.sin(turn), y * np.cos(turn) - x * np.sin(turn)
    return as_image((2 * along / long) ** 2 + (2 * across / short) ** 2 + (2 * z / height) ** 2 <= 1, spacing)


def short_axis(mask):
    return inspect_mask(mask, mask).short_axis_mm


@given(st.floats(4, 18), st.floats(1, 2), st.floats(2, 40), st.floats(0, np.pi))
def test_the_short_axis_of_an_ellipsoid_is_found_within_a_pixel(short, ratio, height, turn):
    assert short_axis(ellipsoid(short * ratio, short, height, turn)) == pytest.approx(short, abs=0.7)


@pytest.mark.parametrize("orientation", ORIENTATIONS)
def test_the_short_axis_is_axial_whatever_the_array_order(orientation):
    mask = ellipsoid(20, 12, 40, 0.4)
    assert short_axis(sitk.DICOMOrient(mask, orientation)) == pytest.approx(short_axis(mask), rel=1e-9)


def test_the_short_axis_spans_a_hole_but_not_a_gap():
    node = ellipsoid(20, 12, 10, 0)
    assert short_axis(node - ellipsoid(8, 5, 40, 0) * node) == pytest.approx(short_axis(node))
    pair = sitk.GetArrayFromImage(node)
    pair[12, 2:6, 38:42] = 1
    assert short_axis(as_image(pair, node.GetSpacing())) == pytest.approx(short_axis(node))


@pytest.mark.parametrize(("shape", "width"), [((1, 1, 1), 0.7), ((1, 1, 30), 0.8), ((5, 30, 1), 0.7)])
def test_the_short_axis_of_a_line_is_one_pixel(shape, width):
    assert short_axis(as_image(np.ones(shape, bool))) == pytest.approx(width, abs=0.1)
