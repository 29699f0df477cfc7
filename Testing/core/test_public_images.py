"""Each public image case, against its twin in another format and against pyradiomics on the whole volume."""

import numpy as np
import pytest
import SimpleITK as sitk

import lnfs
from lnfs.files import read_csv
from lnfs.imaging.images import read_image
from lnfs.imaging.masks import read_segments
from support.engine import mismatches, reference
from support.scans import cohort, placed


def extract(folder, image, mask, segment=""):
    return lnfs.extract(cohort(folder, ("a", image, mask, segment)), engine="builtin", jobs=1)


def differences(table, row, image, mask):
    return mismatches(dict(zip(table.names, table.values[row], strict=True)), reference(image, mask))


def test_an_rtstruct_equals_its_nifti_twin(shared_data, tmp_path):
    case = shared_data / "dicom-rtstruct"
    image, mask = (sitk.ReadImage(case / "nifti" / name) for name in ("CT_image.nii.gz", "CT_mask.nii.gz"))
    series = read_image(case / "image")
    np.testing.assert_array_equal(sitk.GetArrayViewFromImage(series), sitk.GetArrayViewFromImage(image))
    for grid in (series, image):
        (region,) = read_segments(case / "mask" / "RS.dcm", grid)
        np.testing.assert_array_equal(placed(region, grid), sitk.GetArrayViewFromImage(mask))
    table = extract(tmp_path, case / "image", case / "mask" / "RS.dcm")
    assert table.nodes == ("GTV_Mass_CT",)
    assert differences(table, 0, image, mask) == {}


def test_dicom_segs_equal_their_nrrd_twins(shared_data, tmp_path):
    case = shared_data / "dicom-seg"
    image = read_image(case / "ct-3slice")
    overlaps = [f"partial_overlaps-{number}.nrrd" for number in (1, 2, 3, 1, 1)]
    for name, twins in {"liver.dcm": ["liver_seg.nrrd"], "partial_overlaps.dcm": overlaps}.items():
        for found, twin in zip(read_segments(case / name, image), twins, strict=True):
            expected = sitk.GetArrayFromImage(sitk.ReadImage(case / twin)) == found.value
            np.testing.assert_array_equal(placed(found, image), expected)
    table = extract(tmp_path, case / "ct-3slice", case / "partial_overlaps.dcm", "PURPLE")
    series = sitk.ReadImage(sitk.ImageSeriesReader.GetGDCMSeriesFileNames(case / "ct-3slice"))
    mask = sitk.ReadImage(case / overlaps[2]) == 3
    mask.CopyInformation(series)
    assert differences(table, 0, series, mask) == {}


@pytest.mark.parametrize(("name", "count"), [("Segmentation", 7), ("SegmentationOverlapping", 8)])
def test_files_saved_by_slicer_give_each_segment(shared_data, tmp_path, name, count):
    files = [shared_data / "slicer-segmentations" / each for each in ("CTChest4.nrrd", f"{name}.seg.nrrd")]
    image, stored = map(sitk.ReadImage, files)
    layers = sitk.GetArrayFromImage(stored).reshape(34, 128, 128, -1)
    segments = read_segments(files[1], image)
    assert len(segments) == count
    for index, found in enumerate(segments):
        layer, value = (int(stored.GetMetaData(f"Segment{index}_{key}")) for key in ("Layer", "LabelValue"))
        np.testing.assert_array_equal(placed(found, image), layers[..., layer] == value)
    mask = sitk.GetImageFromArray((layers[..., 0] == 2).astype(np.uint8))
    mask.CopyInformation(image)
    assert differences(extract(tmp_path, *files, "cervical vertebral column"), 0, image, mask) == {}


@pytest.mark.parametrize(
    "names",
    [
        ("ibsi-phantom/phantom.nii.gz", "ibsi-phantom/mask.nii.gz"),
        ("pyradiomics-case/brain1_image.nrrd", "pyradiomics-case/brain1_label.nrrd"),
    ],
)
def test_plain_pairs_equal_pyradiomics(shared_data, tmp_path, names):
    files = [shared_data / name for name in names]
    assert differences(extract(tmp_path, *files), 0, *map(sitk.ReadImage, files)) == {}


def test_every_lung_nodule_is_measured(shared_data):
    source = shared_data / "lung-nodules" / "cohort.csv"
    rows, table = read_csv(source), lnfs.extract(source, engine="builtin", jobs=1)
    assert table.excluded == ()
    assert table.classes == tuple(row["class"] for row in rows)
    assert any("differ in voxel size" in note for note in table.notes)
    assert (table.short_axis <= table.values[:, table.names.index("original_shape_Maximum2DDiameterSlice")] + 1).all()
    for index in range(0, len(rows), 60):
        image, mask = (sitk.ReadImage(source.parent / rows[index][column]) for column in ("image", "segmentation"))
        assert differences(table, index, image, mask) == {}
