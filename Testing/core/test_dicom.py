import shutil
from unittest.mock import patch

import numpy as np
import pydicom
import pytest
import SimpleITK as sitk
from hypothesis import given
from hypothesis import strategies as st

from lnfs.errors import InputError
from lnfs.imaging.dicom.series import read_series
from lnfs.imaging.images import read_image
from lnfs.imaging.masks import read_segments
from support.scans import FIRST, SECOND, SHAPE, placed, scan, write_rtstruct, write_series


def assert_holds(found, expected):
    assert not sitk.GetArrayFromImage(sitk.Cast(found, expected.GetPixelID()) != expected).any()  # checks the grid too


def box(low, high, level):
    return [(low, low, level), (high, low, level), (high, high, level), (low, high, level)]


@pytest.mark.parametrize("orientation", ["LPS", "RAS", "PIR"])
def test_a_series_is_stacked_by_position(tmp_path, orientation):
    image = scan()
    image.SetDirection(sitk.DICOMOrientImageFilter.GetDirectionCosinesFromOrientation(orientation))
    files = write_series(tmp_path / "Hals ö", image)
    for found in (read_image(files[0].parent), read_image(files[3]), read_series(files[0], files)):
        assert_holds(found, image)


def test_other_files_beside_a_series_change_nothing(tmp_path):
    files = write_series(tmp_path, scan())
    shutil.copy(files[2], tmp_path / "copy")
    (tmp_path / "notes.txt").write_text("seen")
    (tmp_path / "._ct00").write_bytes(b"\x08\x00" * 99)
    write_rtstruct(tmp_path / "RS.dcm", scan(), {"a": [box(1, 5, 1)]})
    write_series(tmp_path, scan(1)[:, :, :2], "scout", lambda _: {"ImageType": ["ORIGINAL", "PRIMARY", "LOCALIZER"]})
    assert_holds(read_image(tmp_path), scan())


def test_of_several_series_one_must_be_named(tmp_path):
    write_series(tmp_path, scan(), "arterial")
    venous = write_series(tmp_path, scan(1), "venous")
    with pytest.raises(InputError, match=r"2 series: 'arterial' \(10 files.*'venous'"):
        read_image(tmp_path)
    assert_holds(read_image(venous[4]), scan(1))


def test_each_slice_is_rescaled_by_its_own_slope(tmp_path):
    write_series(tmp_path, scan(), change=lambda index: {"RescaleSlope": {3: 0.5, 5: 100}.get(index, 1)})
    slopes = np.array([1, 1, 1, 0.5, 1, 100, 1, 1, 1, 1])[:, None, None]
    expected = (sitk.GetArrayFromImage(scan()) + 1024) * slopes - 1024
    np.testing.assert_array_equal(sitk.GetArrayFromImage(read_image(tmp_path)), expected)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda at: {"ImagePositionPatient": [0, 0, 2 * at + 4 * (at > 4)]}, "slices are missing: ct06 and ct02 are 6"),
        (lambda at: {"ImagePositionPatient": [0, 0, 2 * at + max(at - 6, 0) / 2]}, "the spacing is uneven"),
        (lambda at: {"ImagePositionPatient": [0, 0, at // 2]}, "several phases"),
        (lambda at: {"ImagePositionPatient": [0, 0, 0]}, "same position"),
        (lambda at: {"ImagePositionPatient": [0, at / 4, at]}, "tilted gantry"),
        (lambda at: {"PixelSpacing": [1, 1 + (at == 3)]}, "orientation or pixel size"),
        (lambda at: {"PixelSpacing": [0, 0]}, "impossible"),
        (lambda at: {"Rows": 14} if at == 3 else {}, "another size"),
        (lambda at: {"NumberOfFrames": 2}, "multi-frame"),
        (lambda at: {"Rows": 60000, "Columns": 60000}, "limit"),
        (lambda at: {"PixelData": bytes(100)} if at == 3 else {}, "cut short"),
        (lambda at: {"Modality": "RTDOSE"}, "no DICOM slices"),
    ],
)
def test_an_irregular_series_is_refused_by_name(tmp_path, change, cause):
    write_series(tmp_path, scan(), change=change)
    with pytest.raises(InputError, match=cause):
        read_image(tmp_path)


@pytest.mark.parametrize("kept", [0.12, 0.2, 0.3, 0.6, 0.99])
def test_a_truncated_slice_is_named(tmp_path, kept):
    last = write_series(tmp_path, scan())[-1]
    last.write_bytes(last.read_bytes()[: int(kept * last.stat().st_size)])
    with pytest.raises(InputError, match=f"{last.name}: cannot be read as DICOM"):
        read_image(tmp_path)


def test_compressed_slices_are_decoded(tmp_path):
    for file in write_series(tmp_path, scan()):
        dataset = pydicom.dcmread(file)
        dataset.compress(pydicom.uid.RLELossless)
        dataset.save_as(file)
    assert_holds(read_image(tmp_path), scan())


@given(st.integers(0, 2**32 - 1))
def test_contours_are_filled_as_matplotlib_fills_them(tmp_path_factory, seed):
    polygon = pytest.importorskip("matplotlib.path").Path(np.random.default_rng(seed).uniform(1, 26, (7, 2)).round(2))
    corners = [(x, y, 3) for x, y in polygon.vertices]
    (found,) = read_segments(write_rtstruct(tmp_path_factory.getbasetemp() / "RS", scan(), {"a": [corners]}), scan())
    centres = np.indices(SHAPE[1:]).reshape(2, -1)[::-1].T + np.array([1e-7, 1e-10])
    np.testing.assert_array_equal(placed(found, scan())[3].ravel(), polygon.contains_points(centres))


@pytest.mark.parametrize("orientation", ["LPS", "RAI", "PIR"])
def test_regions_keep_their_names_holes_and_faults(tmp_path, orientation):
    regions = {
        "Hals ö 颈": [box(1.5, 9.5, 2), box(3.5, 5.5, 2), box(1.5, 3.5, 3)],
        "empty": [],
        "isocentre": [[(4, 4, 4)]],
        "other series": [box(1.5, 9.5, 2.5)],
        "every other slice": [box(1.5, 9.5, level) for level in (1, 3, 5)],
    }
    image = sitk.DICOMOrient(scan(), orientation)
    ring, *others = read_segments(write_rtstruct(tmp_path / "RS.dcm", scan(), regions), image)
    expected = np.zeros(SHAPE, bool)
    expected[2, 2:10, 2:10] = expected[3, 2:4, 2:4] = True
    expected[2, 4:6, 4:6] = False
    assert ring.name == "Hals ö 颈"
    np.testing.assert_array_equal(placed(ring, scan()), expected)
    reasons = ["empty segment", "no closed contours", "contours off the slices", "contours skip slices"]
    assert [each.problem.reason for each in others] == reasons


def test_wrong_dicom_masks_are_refused(tmp_path):
    files = write_series(tmp_path / "ct", scan())
    regions = {"a": [box(1.5, 9.5, level) for level in range(9)]}
    cut = write_rtstruct(tmp_path / "cut", scan(), regions)
    cut.write_bytes(cut.read_bytes()[:-150])
    for mask, cause in [
        (write_rtstruct(tmp_path / "other", scan(), regions, frame="1.9"), "another scan"),
        (files[0], "a DICOM CT file"),
        (tmp_path / "ct", "a folder"),
        (cut, "cut short"),
    ]:
        with pytest.raises(InputError, match=f"{mask.name}: .*{cause}"):
            read_segments(mask, read_image(tmp_path / "ct"))


def write_seg(folder, pixels, kind, count=2):
    """A SEG by highdicom, which leaves out empty frames."""
    highdicom = pytest.importorskip("highdicom")
    if kind not in highdicom.seg.SegmentationTypeValues.__members__:
        pytest.skip(f"this highdicom writes no {kind}")
    code = pydicom.sr.codedict.codes.SCT.Tissue
    described = [highdicom.seg.SegmentDescription(n, f"node {n}", code, code, "MANUAL") for n in range(1, count + 1)]
    sources = [pydicom.dcmread(file) for file in write_series(folder / "ct", scan())]
    with patch.object(np, "float_", np.float64, create=True):  # the last highdicom for pydicom 2 predates NumPy 2
        seg = highdicom.seg.Segmentation(sources, pixels, kind, described, "1.2", 2, "1.3", 1, "a", "b", "c", "d")
    seg.save_as(folder / "seg.dcm")
    return folder / "seg.dcm"


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", ["BINARY", "FRACTIONAL", "LABELMAP"])
def test_seg_frames_are_placed_by_their_own_positions(tmp_path, kind):
    gapped = FIRST & (np.arange(10) != 4)[:, None, None]
    first, second = read_segments(write_seg(tmp_path, np.stack([gapped, SECOND], -1), kind), scan())
    assert (first.name, second.name) == ("node 1", "node 2")
    np.testing.assert_equal([placed(first, scan()), placed(second, scan())], [gapped, SECOND])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("levels", [[4], [2, 6], [3, 4]])
def test_a_seg_without_its_spacing_still_covers_only_its_frames(tmp_path, levels):
    inside = FIRST & np.isin(np.arange(10), levels)[:, None, None]
    dataset = pydicom.dcmread(path := write_seg(tmp_path, inside, "BINARY", 1))
    measures = dataset.SharedFunctionalGroupsSequence[0].PixelMeasuresSequence[0]
    measures.SpacingBetweenSlices, measures.SliceThickness = None, 4  # slices that overlap by half
    dataset.save_as(path)
    np.testing.assert_array_equal(placed(read_segments(path, scan())[0], scan()), inside)


@pytest.mark.filterwarnings("ignore")
def test_a_seg_of_probabilities_is_refused(tmp_path):
    with pytest.raises(InputError, match="probabilities"):
        read_segments(write_seg(tmp_path, FIRST * np.linspace(0, 1, 32), "FRACTIONAL", 1), scan())
