"""A folder with one sub-folder for each patient."""

import shutil

import numpy as np
import pydicom
import pytest
import SimpleITK as sitk

from lnfs.cohort.folder import list_scans
from lnfs.cohort.read import read_cohort
from support.tables import refusal

SCAN = np.random.default_rng(0).integers(-100, 100, (4, 6, 6), np.int16)


def lay_out(folder, names):
    """Write an image for each name, or a mask if the name starts with ``+``."""
    for name in names.split():
        path = folder / name.lstrip("+")
        path.parent.mkdir(parents=True, exist_ok=True)
        sitk.WriteImage(sitk.GetImageFromArray((SCAN > 50).astype(np.int16) if name[0] == "+" else SCAN), path)
    return folder


def pairs(folder):
    return {
        scan.image.relative_to(folder / scan.patient).as_posix(): " ".join(mask.name for mask in scan.masks)
        for scan in list_scans(folder)
    }


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("P/neck.nii.gz +P/Segmentation.seg.nrrd", {"neck.nii.gz": "Segmentation.seg.nrrd"}),
        ("P/neck.mhd +P/tumour.nii.gz +P/II-left.mha", {"neck.mhd": "II-left.mha tumour.nii.gz"}),
        ("P/ct.nrrd +P/ct-label.nrrd +P/masks/a.nrrd", {"ct.nrrd": "ct-label.nrrd a.nrrd"}),
        ("P/ct.nrrd +P/reader1/nodes.nrrd", {"ct.nrrd": "nodes.nrrd"}),
        ("P/a/ct.nrrd +P/a/m.nrrd P/b/ct.nrrd +P/b/seg/n.nrrd", {"a/ct.nrrd": "m.nrrd", "b/ct.nrrd": "n.nrrd"}),
        ("P/a.nrrd P/b.nrrd +P/b_mask.nrrd +P/P_a_node1.nrrd", {"a.nrrd": "P_a_node1.nrrd", "b.nrrd": "b_mask.nrrd"}),
        ("P/ct1.nrrd P/ct10.nrrd +P/mask10.nrrd", {"ct1.nrrd": "", "ct10.nrrd": "mask10.nrrd"}),
        ("P/images/a.nii P/images/b.nii +P/labels/b.nii", {"images/a.nii": "", "images/b.nii": "b.nii"}),
        (
            "P/staging.nrrd P/restaging.nrrd +P/StagingSeg.nrrd",
            {"staging.nrrd": "StagingSeg.nrrd", "restaging.nrrd": ""},
        ),
        ("P/ct.nrrd", {"ct.nrrd": ""}),
    ],
)
def test_masks_go_to_their_scan(tmp_path, names, expected):
    assert pairs(lay_out(tmp_path, names)) == expected


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ("P/arterial.nrrd P/venous.nrrd +P/mask.nrrd", "could belong to 'arterial.nrrd', 'venous.nrrd'"),
        ("P/ct.nrrd P/pet.nrrd +P/mask.nrrd", "could belong to"),
        ("P/ct.nrrd P/ct.nii.gz +P/mask.nrrd", "could belong to"),
        ("P/2019/ct.nrrd +P/2021/mask.nrrd", "is not beside it"),
        ("P/staging_ct.nrrd +P/restaging_mask.nrrd", "is not beside it"),
        ("+P/mask.nrrd Q/ct.nrrd", "a mask, but there is no image"),
        ("ct.nrrd P/ct.nrrd", "in no patient's sub-folder"),
        ("staging/ct.nrrd planning/ct.nrrd", "is not a patient's name"),
        ("imagesTr/a.nrrd +labelsTr/a.nrrd", "is not a patient's name"),
        ("ecs/P/ct.nrrd pathologic/P/ct.nrrd", "is not a patient's name"),
        ("", "no sub-folder with images"),
    ],
)
def test_a_doubtful_layout_is_refused(tmp_path, names, message):
    assert message in refusal(read_cohort, lay_out(tmp_path, names))


def test_scans_and_folders_without_nodes_are_listed(tmp_path):
    lay_out(tmp_path, "P1/staging/ct.nrrd +P1/staging/mask.nrrd P1/planning/ct.nrrd __MACOSX/P1/ct.nrrd")
    for junk in ("P1/staging/._ct.nrrd", "P1/notes.txt", "P2/scans.zip", "results/run.json", "README.txt"):
        (tmp_path / junk).parent.mkdir(exist_ok=True)
        (tmp_path / junk).write_text("junk")
    cohort = read_cohort(tmp_path)
    assert [(entry.patient, entry.scan) for entry in cohort.entries] == [("P1", "staging")]
    assert cohort.pairing() == [
        "P1: P1/planning/ct.nrrd with no segmentation",
        "P1: P1/staging/ct.nrrd with P1/staging/mask.nrrd",
        "P2: no image found",
    ]
    assert [(left.patient, left.scan) for left in cohort.exclusions()] == [("P1", "planning"), ("P2", "")]


def test_two_folders_of_one_patient_are_one_patient_with_two_scans(tmp_path):
    scans = list_scans(lay_out(tmp_path, "007/ct.nrrd 7/ct.nrrd"))
    assert (len({scan.patient for scan in scans}), len({scan.scan for scan in scans})) == (1, 2)


def test_dicom_masks_go_to_the_series_that_they_refer_to(tmp_path, shared_data):
    shutil.copytree(shared_data / "dicom-rtstruct" / "image", tmp_path / "P" / "one")
    shutil.copytree(shared_data / "dicom-seg" / "ct-3slice", tmp_path / "P" / "two")
    structures = next((shared_data / "dicom-rtstruct" / "mask").iterdir())
    shutil.copy(structures, tmp_path / "P" / "two" / "structures")
    shutil.copy(shared_data / "dicom-seg" / "liver.dcm", tmp_path / "P")
    assert pairs(tmp_path) == {"one": "structures", "two": "liver.dcm"}
    shutil.rmtree(tmp_path / "P" / "one")
    assert "the image that this mask was drawn on is not beside it" in refusal(list_scans, tmp_path)


def test_series_that_share_a_folder_are_separate_scans(tmp_path, shared_data):
    (tmp_path / "P").mkdir()
    for file in (shared_data / "dicom-seg" / "ct-3slice").iterdir():
        dataset = pydicom.dcmread(file)
        dataset.save_as(tmp_path / "P" / f"b{file.name}")
        dataset.SeriesInstanceUID = "1.2.3"
        dataset.save_as(tmp_path / "P" / f"a{file.name}")
    shutil.copy(shared_data / "dicom-seg" / "liver.dcm", tmp_path / "P")
    assert [(name[0], masks) for name, masks in pairs(tmp_path).items()] == [("a", ""), ("b", "liver.dcm")]


def test_one_dicom_patient_in_two_folders_is_refused(tmp_path, shared_data):
    for name in ("2019", "2021"):
        shutil.copytree(shared_data / "dicom-seg" / "ct-3slice", tmp_path / name)
    assert "the same patient ID" in refusal(list_scans, tmp_path)
