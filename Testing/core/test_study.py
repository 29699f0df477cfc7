"""The study folder, without Slicer."""

import errno
import json
import shutil
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import lnfs
from lnfs.cohort.read import read_cohort
from lnfs.cohort.study import Study
from lnfs.cohort.study_import import add_scans, scans_in
from lnfs.cohort.study_saving import GuardedFile
from lnfs.errors import InputError
from lnfs.files import write_text
from lnfs.imaging.segments import declared_segments
from support.reading import contents, small_cohort
from support.scans import FIRST, LABELS, SECOND, cohort, save, scan, write_series

SAMPLE = Path(__file__).parents[1] / "samples" / "study-1"


def study_of(source, folder):
    study = Study.create(folder)
    return study, add_scans(study, scans_in(source))


def features(source):
    return lnfs.extract(source, engine="builtin", jobs=1)


def classes(study):
    return [[each.tag.node_class for each in declared_segments(study.segmentation(key))] for key in study.scans]


@pytest.fixture
def study(tmp_path):
    return study_of(small_cohort(tmp_path / "source"), tmp_path / "study")[0]


def test_the_stored_sample_opens():
    study = Study(SAMPLE)
    assert [(row.patient, row.scan) for row in study.scans.values()] == [("p1", "staging"), ("p2", "staging")]
    assert classes(study) == [["ecs", "reactive"], ["", ""]]
    assert study.classes == ("non-pathologic", "pathologic", "ecs", "reactive")
    assert study.bookmark() == (next(iter(study.scans)), "b")
    assert features(SAMPLE).classes == ("ecs", "reactive", "", "")


@pytest.mark.parametrize("suffix", [".nrrd", ".nhdr", ".nii", ".nii.gz", ".mha", ".mhd", "dicom"])
def test_a_moved_study_gives_the_features_of_its_untouched_source(tmp_path, suffix):
    source = tmp_path / "Quelle ä"
    if suffix == "dicom":
        write_series(image := source / "ct", scan())
    else:
        image = save(source / f"ct{suffix}", scan())
    mask = save(source / f"mask{suffix.replace('dicom', '.nrrd')}", LABELS)
    table = cohort(source, ("p", image, mask, 1, "ECS"), ("p", image, mask, 2, "Non pathologic"))
    before, expected = contents(source), features(table)
    study_of(table, tmp_path / "study")
    assert contents(source) == before
    shutil.rmtree(source)
    found = features(shutil.move(tmp_path / "study", tmp_path / "elsewhere ü"))
    assert found.classes == ("ecs", "non-pathologic")
    np.testing.assert_allclose(found.values, expected.values, rtol=1e-9)


@pytest.mark.parametrize(
    ("image", "mask"),
    [("dicom-seg/ct-3slice", "dicom-seg/partial_overlaps.dcm"), ("dicom-rtstruct/image", "dicom-rtstruct/mask/RS.dcm")],
)
def test_dicom_contours_become_nodes(shared_data, tmp_path, image, mask):
    table = cohort(tmp_path, ("p", shared_data / image, shared_data / mask))
    study, _ = study_of(table, tmp_path / "study")
    found, expected = features(study.folder), features(table)
    assert found.nodes == expected.nodes
    np.testing.assert_allclose(found.values, expected.values, rtol=1e-9)


def test_overlapping_masks_of_one_scan_keep_their_voxels_and_get_their_own_ids(tmp_path):
    image = save(tmp_path / "ct.nrrd", scan())
    masks = [
        save(tmp_path / f"{name}.nrrd", inside.astype("u1")) for name, inside in (("a", FIRST), ("b", FIRST | SECOND))
    ]
    table = cohort(tmp_path, *(("p", image, mask) for mask in masks))
    found = features(study_of(table, tmp_path / "study")[0].folder)
    assert len(set(found.columns["segment_id"])) == 2
    np.testing.assert_allclose(found.values, features(table).values, rtol=1e-9)


def test_a_folder_of_images_without_masks_can_start_a_study_and_grow(tmp_path):
    for seed in (1, 2):
        save(tmp_path / "patients" / f"p{seed}" / "ct.nrrd", scan(seed))
    study, _ = study_of(tmp_path / "patients", tmp_path / "study")
    assert classes(study) == [[], []]
    study.rename(next(iter(study.scans)), "pseudonym")
    save(tmp_path / "patients" / "p3" / "ct.nrrd", scan(3))
    save(tmp_path / "patients" / "p3" / "mask.nrrd", LABELS)
    added = add_scans(study, scans_in(tmp_path / "patients"))
    assert (len(added.keys), added.present) == (1, 2)
    table = features(study.folder)
    assert table.patients == ("p3", "p3")
    assert [left.patient for left in table.excluded] == ["pseudonym", "p2"]


def test_a_bad_scan_and_a_repeated_image_are_named_and_the_rest_go_on(tmp_path):
    images = [save(tmp_path / f"{name}.nrrd", scan(seed)) for name, seed in zip("abcd", (1, 2, 1, 3), strict=True)]
    images[1].write_bytes(images[1].read_bytes()[:900])
    mask = save(tmp_path / "mask.nrrd", LABELS)
    rows = [(image.stem, image, mask, "9" * (image.stem == "d")) for image in images]
    study, added = study_of(cohort(tmp_path, *rows), tmp_path / "study")
    assert [row.patient for row in study.scans.values()] == ["a"]
    for note, cause in zip(added.notes, ("b.nrrd: cannot be read", "same image as a", "no segment '9'"), strict=True):
        assert cause in note


def test_a_tables_own_classes_and_columns_come_along(tmp_path):
    image, mask = save(tmp_path / "ct.nrrd", scan()), save(tmp_path / "mask.nrrd", LABELS)
    rows = ("p", image, mask, 1, "benign", "Graz", "II"), ("p", image, mask, 2, "malignant", "Graz", "IV")
    header = ("patient", "image", "segmentation", "segment", "class", "site", "level")
    study, added = study_of(cohort(tmp_path, *rows, header=header), tmp_path / "study")
    assert study.classes == ("benign", "malignant")
    assert read_cohort(study.folder).entries[0].columns == {"site": "Graz"}
    assert "'level' was not copied" in str(added)


def test_two_readers_of_the_table_keep_each_others_edits(study):
    other, (first, second, _) = Study(study.folder), study.scans
    study.rename(first, "anna")
    other.rename(second, name="planning")
    rows = list(Study(study.folder).scans.values())
    assert (rows[0].patient, rows[1].scan) == ("anna", "planning")


def test_one_patient_has_one_spelling_and_no_two_scans_of_a_name(study):
    study.rename(list(study.scans)[1], " P1 ")
    assert [(row.patient, row.scan) for row in study.scans.values()][:2] == [("p1", "staging"), ("p1", "staging (2)")]


def test_a_removed_scans_contours_are_kept(study):
    key = next(iter(study.scans))
    data = study.segmentation(key).read_bytes()
    for each in list(study.scans):
        study.remove(each)
    assert Study(study.folder).scans == {}
    assert data in contents(study.folder / "replaced").values()


def test_a_folder_with_files_is_not_made_a_study(study):
    with pytest.raises(InputError, match="already holds files"):
        Study.create(study.folder)


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("study.json", '"format_version": 1', '"format_version": 2', "newer LNFeatureSelection"),
        ("study.json", '"id": "', '"id": "../', '"id" should be'),
        ("study.json", '"ecs"', "3", '"classes" should be'),
        ("cohort.csv", "segmentations/", "../source/", "line 2: the segmentation is not"),
        ("cohort.csv", "p2,", "p1,", "line 3: an earlier row"),
        ("cohort.csv", "p2,", ",", "line 3: the row has no patient"),
    ],
)
def test_a_bad_edit_is_refused_with_its_place(study, name, old, new, cause):
    path = study.folder / name
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InputError, match=cause):
        Study(study.folder)


def test_a_table_saved_by_a_spreadsheet_opens_alike(study):
    study.table.write_text(study.table.read_text("utf-8").replace(",", ";").replace("/", "\\"), "utf-8-sig")
    assert Study(study.folder).scans == study.scans


@pytest.mark.parametrize("names", [["a"], ["a", "A "], ["yes", "unknown"], ["pathologic", "patologic"]])
def test_classes_that_could_not_be_told_apart_are_refused(study, names):
    with pytest.raises(InputError, match="Classes: "):
        study.set_classes(names)


reusing = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=100)


@reusing
@given(patient=st.text(max_size=12), name=st.text(max_size=12))
def test_any_name_is_refused_or_read_back_as_it_is_shown(study, patient, name):
    with suppress(InputError):
        study.rename(list(study.scans)[-1], patient, name)
    assert Study(study.folder).scans == study.scans


json_values = st.recursive(st.none() | st.integers() | st.text(), st.lists, max_leaves=4)
splices = st.tuples(st.floats(0, 1), st.integers(0, 30), st.binary(max_size=6) | st.sampled_from([b",", b'"', b"\n"]))


@reusing
@given(which=st.integers(0, 3), edits=st.lists(splices, max_size=3), field=st.integers(0, 8), value=json_values)
def test_a_damaged_study_opens_or_is_refused_by_name(tmp_path, which, edits, field, value):
    folder = Path(shutil.copytree(SAMPLE, tmp_path / "copy", dirs_exist_ok=True))
    path = [folder / "study.json", folder / "cohort.csv", folder / "bookmark.json", *folder.glob("seg*/*")][which]
    data = path.read_bytes()
    if path.suffix == ".json" and field < 4:
        content = json.loads(data)
        data = json.dumps(content | {list(content)[field]: value}).encode()
    for share, length, text in edits:
        at = int(share * len(data))
        data = data[:at] + text + data[at + length :]
    path.write_bytes(data)
    try:
        study = Study(folder)
        study.bookmark()
        classes(study)
        outcome = study.segmentation("").parent
    except InputError as error:
        outcome = error
    assert str(folder) in str(outcome)
    assert path.read_bytes() == data


class TestSaving:
    @pytest.fixture(autouse=True)
    def _file(self, tmp_path):
        self.path, self.drafts = tmp_path / "study" / "segmentations" / "a.seg.nrrd", tmp_path / "drafts"
        write_text(self.path, "first")

    def opened(self):
        return GuardedFile(self.path, self.drafts)

    @pytest.mark.parametrize("keep_mine", [True, False])
    def test_a_conflict_outlives_a_crash_and_loses_neither_version(self, keep_mine):
        file = self.opened()
        write_text(self.path, "theirs")
        file.save(lambda path: write_text(path, "mine"))
        file = self.opened()
        file.retry()
        assert (file.conflict, self.path.read_text(), file.source.read_text()) == (True, "theirs", "mine")
        aside = file.resolve(keep_mine=keep_mine)
        assert (self.path.read_text(), aside.read_text()) == (("mine", "theirs") if keep_mine else ("theirs", "mine"))
        assert not self.opened().waiting

    @pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS, errno.EACCES])
    def test_work_waits_in_a_draft_until_the_study_can_be_written(self, code):
        def write(path):
            if path == self.path:
                raise OSError(code, "refused")
            write_text(path, "mine")

        file = self.opened()
        file.save(write)
        assert (file.failure, self.path.read_text()) == ("refused", "first")
        self.opened().retry()
        assert (self.path.read_text(), list(self.drafts.iterdir())) == ("mine", [])

    def test_an_unplugged_study_is_not_made_again_in_its_place(self, tmp_path):
        file = self.opened()
        (tmp_path / "study").rename(tmp_path / "away")
        file.save(lambda path: write_text(path, "mine"))
        assert not (tmp_path / "study").exists()
        (tmp_path / "away").rename(tmp_path / "study")
        file.retry()
        assert self.path.read_text() == "mine"
