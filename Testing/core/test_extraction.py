import shutil
import weakref
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import SimpleITK as sitk

import lnfs
from lnfs.cli import main
from lnfs.errors import InputError
from lnfs.extraction import worker
from lnfs.imaging.write import write_segments
from support.engine import as_image, ball, mismatches, reference
from support.scans import FIRST, LABELS, SECOND, SHAPE, cohort, end_at_b, save, scan, segment, write_series


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Two scans, a label map of two nodes, and the same as a labelled .seg.nrrd of patient a."""
    monkeypatch.setenv("LNFS_CACHE", str(tmp_path / "cache"))
    save(tmp_path / "a.nrrd", scan())
    save(tmp_path / "b.nrrd", scan(1))
    save(tmp_path / "labels.nii.gz", LABELS)
    segments = [segment("left", FIRST, "ecs", "a"), segment("right", SECOND)]
    write_segments(tmp_path / "a.seg.nrrd", segments, scan())
    return tmp_path


def extract(folder, *rows, **options):
    return lnfs.extract(cohort(folder, *rows), **{"engine": "builtin", "jobs": 1} | options)


def reasons(table):
    return [(each.patient, each.name, each.reason) for each in table.excluded]


def test_each_segment_gets_the_values_of_pyradiomics_on_the_whole_scan(folder):
    masks = [FIRST, SECOND, ball(SHAPE, (4, 11, 12), (2, 4, 4))]
    write_segments(folder / "m.seg.nrrd", [segment("n", m, segment_id=str(i)) for i, m in enumerate(masks)], scan())
    table = extract(folder, ("a", "a.nrrd", "m.seg.nrrd"))
    assert (table.nodes, table.columns["segment_id"]) == (("n",) * 3, ("0", "1", "2"))
    for values, mask in zip(table.values, masks, strict=True):
        assert mismatches(dict(zip(table.names, values, strict=True)), reference(scan(), as_image(mask))) == {}


def test_every_route_gives_the_same_values(folder):
    write_series(folder / "dicom", scan())
    save(folder / "turned.mha", sitk.DICOMOrient(as_image(LABELS)[2:, 1:], "IRA"))
    routes = [("a.nrrd", "a.seg.nrrd"), ("a.nrrd", "turned.mha"), ("dicom", "labels.nii.gz")]
    first, *others = (extract(folder, ("a", *route)) for route in routes)
    for table in others:
        np.testing.assert_allclose(table.values, first.values, rtol=1e-9)
        np.testing.assert_allclose(table.short_axis, first.short_axis, rtol=1e-9)


def test_rows_keep_their_order_and_each_scan_is_read_once(folder, monkeypatch):
    read, read_image = [], worker.read_image
    monkeypatch.setattr(worker, "read_image", lambda path: read.append(path.name) or read_image(path))
    rows = [
        ("a", "a.nrrd", "labels.nii.gz", 2),
        ("b", "b.nrrd", "labels.nii.gz"),
        ("a", "a.nrrd", "a.seg.nrrd", "left"),
    ]
    table = extract(folder, *rows)
    assert list(zip(table.patients, table.nodes, strict=True)) == [
        ("a", "labels 2"),
        ("b", "1"),
        ("b", "2"),
        ("a", "left"),
    ]
    assert read == ["a.nrrd", "b.nrrd"]


@pytest.mark.parametrize("text", ["id-right", "right", " RIGHT ", "2", "2.0"])
def test_a_segment_is_chosen_by_id_name_or_value(folder, text):
    table = extract(folder, ("a", "a.nrrd", "a.seg.nrrd", text, "Pathological"))
    assert (table.nodes, table.classes, table.excluded) == (("right",), ("pathologic",), ())
    assert table.notes == ("Segments in the mask files that no row of the cohort names were not measured: 1.",)


@pytest.mark.parametrize("text", ["node", "2"])
def test_a_choice_that_fits_several_segments_is_refused(folder, text):
    segments = [segment("node", FIRST, segment_id="2"), segment("node", SECOND)]
    write_segments(folder / "m.seg.nrrd", segments, scan())
    with pytest.raises(InputError, match=r"line 2: .* matches 2 segments .*ID id-node"):
        extract(folder, ("a", "a.nrrd", "m.seg.nrrd", text))


def test_an_absent_segment_is_excluded_with_the_values_present(folder):
    table = extract(folder, ("a", "a.nrrd", "labels.nii.gz", 7), ("b", "b.nrrd", "labels.nii.gz"))
    assert reasons(table) == [("a", "7", "segment not found")]
    assert table.excluded[0].detail.endswith("labels.nii.gz holds only: 1, 2.")


def test_the_class_comes_from_the_row_or_the_tag(folder):
    assert extract(folder, ("A", "a.nrrd", "a.seg.nrrd")).classes == ("ecs", "")
    assert extract(folder, ("a", "a.nrrd", "a.seg.nrrd", "", " ECS")).classes == ("ecs", "ecs")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (("a", "a.nrrd", "a.seg.nrrd", "", "pathologic"), "class is 'pathologic' here, but 'ecs' in segment 'left'"),
        (("b", "b.nrrd", "a.seg.nrrd"), "patient is 'b' here, but 'a' in segment 'left'"),
    ],
)
def test_a_tag_that_disagrees_with_its_row_stops_the_run_before_any_work(folder, monkeypatch, row, message):
    monkeypatch.delattr(worker, "read_image")
    with pytest.raises(InputError, match=f"line 2: the {message}"):
        extract(folder, row)


def test_a_misspelt_class_in_a_tag_is_pointed_out(folder):
    write_segments(folder / "m.seg.nrrd", [segment("x", FIRST, "ecs"), segment("y", SECOND, "patholgic")], scan())
    with pytest.raises(InputError, match=r"segment 'y'.*patholgic"):
        extract(folder, ("a", "a.nrrd", "m.seg.nrrd"))


@pytest.mark.parametrize("copy", ["same.nrrd", "converted.nii.gz"])
def test_one_image_under_two_patients_is_refused(folder, copy):
    shutil.copy(folder / "a.nrrd", folder / "same.nrrd")
    save(folder / "converted.nii.gz", sitk.Cast(sitk.DICOMOrient(scan(), "LAS"), sitk.sitkFloat32))
    with pytest.raises(InputError, match=r"line 3: .* patient 'b' is the same image as .*a.nrrd of patient 'a'"):
        extract(folder, ("a", "a.nrrd", "labels.nii.gz", 1), ("b", copy, "labels.nii.gz", 2))


@pytest.mark.parametrize("again", [("a.seg.nrrd", "left"), ("labels.nii.gz", 1)])
def test_one_node_listed_twice_is_refused(folder, again):
    with pytest.raises(InputError, match=r"line 3.*same voxels.*line 2, segment 'left'"):
        extract(folder, ("a", "a.nrrd", "a.seg.nrrd"), ("a", "a.nrrd", *again))


def test_nodes_that_cannot_be_measured_are_excluded_and_the_rest_go_on(folder):
    pair, beyond = np.zeros(SHAPE, bool), np.zeros((12, 28, 32), bool)
    pair[1, 1, 1:3] = beyond[8:, 5:9, 5:9] = True
    segments = [segment("pair", pair), segment("empty", pair * False), segment("cut", beyond), segment("ok", FIRST)]
    write_segments(folder / "m.seg.nrrd", segments, scan())
    table = extract(folder, ("a", "a.nrrd", "m.seg.nrrd"))
    assert table.nodes == ("ok",)
    expected = [("a", "pair", "only a line"), ("a", "empty", "empty segment"), ("a", "cut", "partly outside the image")]
    assert reasons(table) == expected
    assert "2 voxels" in table.excluded[0].detail
    assert "50%" in table.excluded[2].detail


def test_unusable_files_are_excluded_and_the_rest_go_on(folder):
    (folder / "a.nrrd").write_bytes((folder / "a.nrrd").read_bytes()[:999])
    write_segments(folder / "none.seg.nrrd", [], scan())
    save(folder / "ct.nrrd", scan(1))
    rows = [("b", "b.nrrd", mask) for mask in ("labels.nii.gz", "ct.nrrd", "none.seg.nrrd")]
    table = extract(folder, ("a", "a.nrrd", "a.seg.nrrd"), *rows)
    assert table.patients == ("b", "b")
    assert reasons(table) == [
        ("a", "left", "unusable image file"),
        ("a", "right", "unusable image file"),
        ("b", "ct.nrrd", "unusable mask file"),
        ("b", "none.seg.nrrd", "empty segment"),
    ]


def test_a_value_that_belongs_to_no_segment_is_reported(folder):
    save(folder / "m.seg.nrrd", LABELS, Segment0_ID="one", Segment0_LabelValue=1)
    table = extract(folder, ("a", "a.nrrd", "m.seg.nrrd", "one"))
    assert (table.nodes, reasons(table)) == (("one",), [("a", "value 2", "undeclared mask value")])


def test_a_scan_that_ends_its_worker_is_named(folder, monkeypatch):
    monkeypatch.setattr(worker, "measure_scan", end_at_b)
    table = extract(folder, ("b", "b.nrrd", "labels.nii.gz", 1), ("a", "a.nrrd", "labels.nii.gz"), jobs=2)
    assert reasons(table) == [("b", "1", "worker ended")]
    monkeypatch.undo()
    np.testing.assert_array_equal(table.values, extract(folder, ("a", "a.nrrd", "labels.nii.gz")).values)


def test_doubtful_nodes_are_flagged_and_counted(folder):
    slab = FIRST & (np.arange(10) == 4)[:, None, None]
    write_segments(folder / "m.seg.nrrd", [segment("x", LABELS > 0), segment("y", slab), segment("z", FIRST)], scan())
    table = extract(folder, ("a", "a.nrrd", "m.seg.nrrd"))
    assert [flags.partition(":")[0] for flags in table.columns["flags"]] == ["fragmented", "single slice", ""]
    assert [note[:35] for note in table.notes] == [
        "1 of 3 nodes has several separate p",
        "1 of 3 nodes has only one slice, so",
    ]


def test_differing_voxel_sizes_are_noted_unless_resampled(folder):
    save(folder / "fine.nrrd", scan(2, spacing=(0.7, 0.8, 1.0)))
    save(folder / "mask.nrrd", as_image(FIRST, spacing=(0.7, 0.8, 1.0)))
    rows = [("a", "a.nrrd", "labels.nii.gz"), ("b", "fine.nrrd", "mask.nrrd")]
    for spacing, noted in [(None, True), ((1, 1, 0), True), ((1, 1, 2), False)]:
        notes = extract(folder, *rows, settings=lnfs.ExtractionSettings(spacing=spacing)).notes
        assert any("1 to 2 mm between" in note and "--resample" in note for note in notes) == noted


def test_other_columns_of_the_cohort_are_carried(folder):
    header = ("patient", "image", "segmentation", "site", "flags")
    table = lnfs.extract(cohort(folder, ("a", "a.nrrd", "a.seg.nrrd", "Graz", "x"), header=header), engine="builtin")
    assert (table.columns["site"], table.columns["flags (cohort)"]) == (("Graz", "Graz"), ("x", "x"))


def test_the_command_writes_the_table_and_a_summary(folder, capsys):
    (folder / "p.yaml").write_text("setting:\n  binCount: 16\n  voxelArrayShift: 1000\n")
    source = cohort(folder, ("a", "a.nrrd", "a.seg.nrrd"), ("b", "b.nrrd", "labels.nii.gz", 9))
    options = ["--params", str(folder / "p.yaml"), "--bin-width", "10", "--resample", "1.5", "--range", "-500", "500"]
    assert main(["extract", str(source), "--out", str(folder / "out" / "f.csv"), "--engine", "builtin", *options]) == 0
    printed = capsys.readouterr().out
    assert "2 (ecs: 1, unlabelled: 1)" in printed
    assert "b, 9: segment not found" in printed
    settings = lnfs.ExtractionSettings(
        bin_width=10, spacing=(1.5, 1.5, 1.5), intensity_range=(-500, 500), advanced={"voxelArrayShift": 1000}
    )
    stored = lnfs.load_table(folder / "out" / "f.csv")
    assert stored.extraction["settings"] == settings.to_json()
    np.testing.assert_array_equal(stored.values, lnfs.extract(source, settings=settings, engine="builtin").values)


@pytest.mark.parametrize(
    ("mask", "out", "options", "cause"),
    [
        ("b.nrrd", "f.csv", [], "no node could be measured (unusable mask file: 1)"),
        ("a.seg.nrrd", "cohort.csv", [], "the cohort table itself"),
        ("a.seg.nrrd", "a.nrrd", [], "ends in .csv"),
        ("a.seg.nrrd", "f.csv", ["--resample", "1,5"], "decimal point"),
        ("a.seg.nrrd", "f.csv", ["--bin-width", "0"], "bin_width must be"),
    ],
)
def test_bad_input_gives_one_message_and_changes_no_file(folder, capsys, mask, out, options, cause):
    source = cohort(folder, ("a", "a.nrrd", mask))
    before = {file: file.read_bytes() for file in folder.glob("*.*")}
    assert main(["extract", str(source), "--out", str(folder / out), *options], lambda *_: None) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert {file: file.read_bytes() for file in folder.glob("*.*")} == before


def test_keywords_are_named_like_the_options(folder):
    (folder / "p.yaml").write_text("setting:\n  binCount: 16\n  voxelArrayShift: 1000\n")
    options = {"params": folder / "p.yaml", "bin_width": 10, "resample": 1.5, "range": (-500, 500), "log_sigmas": 2}
    settings = lnfs.ExtractionSettings(
        bin_width=10,
        spacing=(1.5,) * 3,
        intensity_range=(-500, 500),
        log_sigmas=(2,),
        advanced={"voxelArrayShift": 1000},
    )
    for given in (options, {"settings": settings}, {"extraction": settings}):
        assert extract(folder, ("a", "a.nrrd", "a.seg.nrrd"), **given).extraction["settings"] == settings.to_json()
    with pytest.raises(InputError, match="Did you mean bin_width"):
        extract(folder, ("a", "a.nrrd", "a.seg.nrrd"), binwidth=10)


def test_extraction_options_are_never_silently_ignored_for_a_table(folder):
    table = extract(folder, ("a", "a.nrrd", "a.seg.nrrd"))
    assert lnfs.load_table(table, bin_width=25, engine="builtin") is table
    with pytest.raises(InputError, match="bin width: 25 against 10"):
        lnfs.load_table(table, bin_width=10)
    assert "had no effect" in lnfs.load_table(replace(table, extraction=None), bin_width=10).notes[-1]


def test_the_command_joins_classes_and_replaces_only_its_own_unedited_table(folder):
    source, out, classes = cohort(folder, ("b", "b.nrrd", "labels.nii.gz")), folder / "f.csv", folder / "classes.csv"
    classes.write_text("patient,node,class\nb,2,ecs\n")

    def status(out, *options):
        return main(["extract", str(source), "--classes", str(classes), "--out", str(out), "--jobs", "1", *options])

    assert (status(out), status(out)) == (0, 0)
    assert lnfs.load_table(out).classes == ("", "ecs")
    out.write_bytes(edited := out.read_bytes().replace(b"b,,1,,", b"b,,1,pathologic,"))
    assert (status(out), status(classes)) == (2, 2)
    assert (out.read_bytes(), classes.read_text()) == (edited, "patient,node,class\nb,2,ecs\n")
    assert status(out, "--overwrite") == 0


def test_a_runs_folder_stands_for_its_features():
    run = Path(__file__).parents[1] / "samples" / "run-1"
    np.testing.assert_array_equal(lnfs.load_table(run).values, lnfs.open_run(run).features().values)


def test_a_mask_that_a_scale_factor_has_left_just_off_whole_numbers_is_read(folder):
    save(folder / "scaled.nii.gz", LABELS * np.float32(0.99999994))
    scaled, plain = (extract(folder, ("a", "a.nrrd", name)) for name in ("scaled.nii.gz", "labels.nii.gz"))
    np.testing.assert_array_equal(scaled.values, plain.values)


def test_a_file_that_is_no_nifti_brings_no_line_from_itk(folder, capfd):
    (folder / "page.nii").write_text("<html>Please log in</html>" * 50)
    table = extract(folder, ("a", "a.nrrd", "labels.nii.gz"), ("b", "page.nii", "labels.nii.gz"))
    assert (table.excluded[0].reason, capfd.readouterr().err) == ("unusable image file", "")


def test_a_mask_that_has_lost_only_its_origin_is_not_measured_on_other_tissue(folder):
    image, mask = scan(), as_image(LABELS)
    image.SetOrigin((3, 3, 0))
    mask.SetOrigin((0, 0, 0))
    with pytest.raises(InputError, match="lost its geometry"):
        extract(folder, ("a", save(folder / "shifted.nrrd", image), save(folder / "bare.nrrd", mask)))


def test_each_scan_is_released_before_the_next_is_read(folder, monkeypatch):
    read, images, alive = worker.read_image, [], []

    def watched(path):
        alive.append(sum(image() is not None for image in images))
        images.append(weakref.ref(image := read(path)))
        return image

    monkeypatch.setattr(worker, "read_image", watched)
    extract(folder, ("a", "a.nrrd", "labels.nii.gz"), ("b", "b.nrrd", "labels.nii.gz"))
    assert alive == [0, 0]
