"""Cohort tables, pyradiomics' batch tables and studies."""

import argparse
import unicodedata

import numpy as np
import pandas as pd
import pytest
import SimpleITK as sitk

import lnfs
from lnfs.cli.input_options import add_input_arguments, load_input
from lnfs.cli.workers import add_worker_arguments
from lnfs.cohort.read import read_cohort
from lnfs.inputs import load_table
from lnfs.progress import silent
from support.tables import refusal, write

COHORT = """\
patient,scan,image,segmentation,segment,class,level
P1,staging,P1/ct.nrrd,P1/mask.nrrd,1,ECS,II
p1 ,Staging,P1\\ct.nrrd,.\\P1\\mask.nrrd,2,,III
P2,staging,P2/ct.nrrd,P2/mask.nrrd,,Non pathologic,II
"""
BATCH = "ID,Image,Mask,Label\na,P1/ct.nrrd,P1/mask.nrrd,2.0\na,P1/ct.nrrd,P1/mask.nrrd,\nb,P2/ct.nrrd,P2/mask.nrrd,1\n"


@pytest.fixture
def folder(tmp_path):
    """Two patients with two nodes each."""
    mask = np.zeros((8, 8, 16), np.uint8)
    mask[2:6, 2:6, 2:6], mask[2:6, 2:6, 9:14] = 1, 2
    for seed, patient in enumerate(["P1", "P2"]):
        (tmp_path / patient).mkdir()
        voxels = np.random.default_rng(seed).integers(-100, 100, mask.shape, np.int16)
        sitk.WriteImage(sitk.GetImageFromArray(voxels), tmp_path / patient / "ct.nrrd")
        sitk.WriteImage(sitk.GetImageFromArray(mask), tmp_path / patient / "mask.nrrd")
    return tmp_path


def command(*argv):
    parser = argparse.ArgumentParser()
    add_input_arguments(parser)
    add_worker_arguments(parser)
    return load_input(parser.parse_args([*map(str, argv), "--jobs", "1", "--engine", "builtin"]), silent)


def test_a_cohort_table_is_read_as_people_type_it(folder):
    cohort = read_cohort(write(folder, COHORT))
    assert [(e.patient, e.scan, e.segment, e.node_class) for e in cohort.entries] == [
        ("P1", "staging", "1", "ecs"),
        ("P1", "staging", "2", ""),
        ("P2", "staging", "", "non-pathologic"),
    ]
    second = cohort.entries[1]
    assert (second.image, second.segmentation) == (folder / "P1" / "ct.nrrd", folder / "P1" / "mask.nrrd")
    assert (second.place, second.columns) == (f"{folder / 'table.csv'}, line 3", {"level": "III"})
    assert not cohort.synthetic


def test_a_folder_with_a_cohort_table_is_that_cohort(folder):
    path = write(folder, COHORT, "cohort.csv")
    (folder / "SYNTHETIC.txt").touch()
    assert read_cohort(folder) == read_cohort(path)
    assert read_cohort(folder).synthetic


def test_a_file_is_found_under_either_form_of_its_accents(folder):
    (folder / "P2").rename(folder / unicodedata.normalize("NFD", "Pé"))
    assert read_cohort(write(folder, COHORT.replace("P2", "Pé"))).entries[2].image.is_file()


def test_a_scan_without_a_segmentation_is_counted_and_blocks_nothing(folder):
    path = write(folder, "patient,image,segmentation\nP1,P1/ct.nrrd,P1/mask.nrrd\nP2,P2/ct.nrrd\n")
    assert read_cohort(path).pairing() == ["P1: P1/ct.nrrd with P1/mask.nrrd", "P2: P2/ct.nrrd with no segmentation"]
    table = command(path)
    assert table.patients == ("P1", "P1")
    assert [(left.patient, left.reason) for left in table.excluded] == [("P2", "scan not segmented")]


def test_two_unnamed_scans_of_a_patient_stay_apart(folder):
    text = "patient,image,mask\nP,P1/ct.nrrd,P1/mask.nrrd\nP,P2/ct.nrrd,P2/mask.nrrd\n"
    assert [entry.scan for entry in read_cohort(write(folder, text)).entries] == ["P1/ct.nrrd", "P2/ct.nrrd"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            COHORT.replace("mask", "gone"),
            "(line 2: P1/gone.nrrd; line 3: .\\P1\\gone.nrrd; line 4: P2/gone.nrrd)",
        ),
        (COHORT.replace("P2/ct.nrrd", ""), "line 4: the row names no image"),
        (COHORT.replace("P2/mask.nrrd", ""), "line 4: the row is about a node, but names no segmentation"),
        (COHORT.replace("p1 ", ""), "line 3: the row has no patient"),
        (COHORT.replace("p1 ", "P3"), "line 3: this image belongs to 'P3' here, but to 'P1' on line 2"),
        (COHORT.replace("Non pathologic", "pathologc"), "line 4: the class 'pathologc'"),
        (COHORT.replace("image", "picture").replace("ct.nrrd", "gone.nrrd"), "no image column"),
        (COHORT.replace("P2/ct", "P2/mask"), "line 4: the image and the segmentation are the same file"),
        (COHORT.replace("level", "mask"), "could each be the segmentation column"),
        (COHORT.replace("P2/ct.nrrd", "x" * 5000), "files not found (line 4"),
    ],
    ids=range(10),
)
def test_a_doubtful_cohort_table_is_refused(folder, text, message):
    assert message in refusal(read_cohort, write(folder, text))


def test_a_study_with_a_missing_file_can_still_be_opened(folder):
    assert len(read_cohort(write(folder, COHORT.replace("mask", "gone")), check_files=False).entries) == 3


def test_label_is_the_mask_value_in_a_batch_table_but_a_class_if_it_cannot_be_one(folder):
    entries = read_cohort(write(folder, BATCH)).entries
    assert [(entry.segment, entry.node_class) for entry in entries] == [("2", ""), ("1", ""), ("1", "")]
    entries = read_cohort(write(folder, BATCH.replace("2.0", "benign"))).entries
    assert (entries[0].segment, entries[0].node_class) == ("", "benign")


def test_a_batch_table_needs_its_patients_named(folder):
    path = write(folder, BATCH)
    assert "perhaps 'ID'" in refusal(command, path)
    assert command(path, "--patient-column", "id").patients == ("a", "a", "b")
    assert command(path, "--independent-rows").patients == ("image 1", "image 1", "image 2")
    assert load_table(path, for_prediction=True, engine="builtin").patients == ("", "", "")


def test_options_name_a_cohorts_class_column_and_further_features(folder):
    path = write(folder, COHORT.replace("level", "age").replace("III", "61").replace("II", "44"))
    table = command(path, "--include", "age")
    assert (table.names[-1], table.values[:, -1].tolist()) == ("age", [44, 61, 44, 44])
    assert table.classes == ("ecs", "", "non-pathologic", "non-pathologic")
    assert command(write(folder, COHORT), "--class-column", "level").classes == ("ii", "iii", "ii", "ii")


def test_clinical_columns_do_not_turn_a_cohort_into_a_feature_table(folder):
    text = "patient,image,mask,class,a,b,c,d,e\nP,P1/ct.nrrd,P1/mask.nrrd,ecs,1.5,2.5,3.5,4.5,5.5\n"
    assert len(command(write(folder, text)).names) == 107
    assert command(write(folder, text.replace("P1/", "gone/"))).names == tuple("abcde")


def test_a_folder_shows_its_pairing_and_takes_classes_from_a_second_table(folder, capsys):
    classes = write(folder, "patient,segment,class\nP1,2,ecs\nP2,1,pathologic\n")
    table = command(folder, "--classes", classes)
    assert table.classes == ("", "ecs", "pathologic", "")
    assert (len(table.names), table.extraction["engine"]) == (107, "builtin")
    assert "P2: P2/ct.nrrd with P2/mask.nrrd" in capsys.readouterr().err


def test_the_lung_nodules_are_listed(shared_data):
    entries = read_cohort(shared_data / "lung-nodules").entries
    assert (len(entries), len({entry.patient for entry in entries})) == (486, 270)
    assert sum(entry.node_class == "malignant" for entry in entries) == 171


@pytest.mark.parametrize("names", ["CT,mask", "image,seg", "scan,label", "CT file,ROI file"])
def test_columns_of_paths_are_found_under_other_names(folder, names):
    text = f"patient,{names},class\nP1,P1/ct.nrrd,P1/mask.nrrd,ecs\n"
    (entry,) = read_cohort(write(folder, text)).entries
    assert (entry.image, entry.segmentation) == (folder / "P1/ct.nrrd", folder / "P1/mask.nrrd")
    assert command(write(folder, text)).classes == ("ecs", "ecs")


def test_features_beside_a_column_of_images_are_no_cohort(folder):
    assert command(write(folder, "patient,class,image,a,b\nP1,ecs,P1/ct.nrrd,1.5,2\n")).names == ("a", "b")


@pytest.mark.parametrize("column", ["node", "ROI", "lesion_id", "value"])
def test_a_node_column_chooses_the_segment_so_its_class_goes_to_no_other(folder, column):
    rows = "P1,P1/ct.nrrd,P1/mask.nrrd,2,ecs\nP2,P2/ct.nrrd,P2/mask.nrrd,level II,ecs\n"
    table = command(write(folder, f"patient,image,mask,{column},class\n{rows}"))
    assert (table.patients, table.columns["segment_id"]) == (("P1",), ("2",))
    assert [(left.name, left.reason) for left in table.excluded] == [("level II", "segment not found")]
    assert "no row of the cohort names were not measured: 3." in table.notes[-1]


def test_a_node_column_names_the_nodes_of_label_maps(folder):
    assert command(write(folder, COHORT.replace("level", "node").replace("pathologic,II", "pathologic,"))).nodes == (
        ("II", "III", "1", "2")
    )


def test_one_class_for_several_segments_is_noted(folder):
    assert "Cohort rows that name no segment, and so gave one class to several nodes: 1." in (
        command(write(folder, COHORT)).notes
    )


def test_paths_that_start_at_the_current_folder_are_explained(folder, monkeypatch):
    monkeypatch.chdir(folder)
    assert "move the table there" in refusal(read_cohort, write(folder / "P1", COHORT))


def test_a_dataframe_and_a_workbook_in_the_folder_serve_as_the_cohort(folder, monkeypatch):
    monkeypatch.chdir(folder)
    expected = command(write(folder, COHORT))
    frame = pd.read_csv(folder / "table.csv").rename(columns={"class": "status"})
    frame.to_excel(folder / "cohort.xlsx")
    for source in (frame, folder):
        for read in (lnfs.extract, load_table):
            table = read(source, class_column="status", engine="builtin")
            assert (table.classes, table.values.tolist()) == (expected.classes, expected.values.tolist())
