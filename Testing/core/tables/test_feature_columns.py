"""Which columns are classes, patients and features."""

import numpy as np
import pandas as pd
import pytest

from lnfs.inputs import InputOptions, load_table
from support.tables import CLEAN, load, reasons, refusal

PYRADIOMICS = """\
ID,Image,Mask,Label,age,diagnostics_Mask-original_VoxelNum,diagnostics_Image-original_Size,original_glcm_Idm
a,a.nrrd,a-label.nrrd,1,61,120,"(512, 512, 90)",0.5
a,a.nrrd,a-label.nrrd,2,61,340,"(512, 512, 90)",0.25
b,b.nrrd,b-label.nrrd,1,47,,,
c,c.nrrd,c-label.nrrd,1,55,99,"(512, 512, 70)",0.75
"""
LONG = """\
Image type,Feature Class,Feature Name,Neck_segment_a,Neck_segment_b,Remark
diagnostics,Versions,PyRadiomics,v3.0.1,v3.0.1,
original,shape,MeshVolume,1234.5,210.25,checked
wavelet-LLH,glcm,Idm,0.45,0.61,
"""
STACKED = """\
Label,Input image type,Feature Class,Feature Name,Value
Neck_segment_a,original,shape,MeshVolume,1234.5
Neck_segment_a,wavelet-LLH,glcm,Idm,0.45
Neck_segment_b,wavelet-LLH,glcm,Idm,0.61
Neck_segment_b,original,shape,MeshVolume,210.25
"""


def plain(**columns):
    """Six rows with a patient, a class, the feature ``size`` and the given columns."""
    base = {"patient": list("aabbcc"), "class": [0, 1] * 3, "size": [1.5, 9, 2, 8, 3, 7]}
    return pd.DataFrame(base | columns).dropna(axis=1, how="all")


def test_identifiers_and_row_numbers_are_never_features():
    numbers = [7, 3, 9, 4, 12, 5]
    names = ["ID", "Unnamed: 0", "StudyID", "lesion_no", "ln_label", "fold", "T2_general_info_VoxelNum"]
    table = load_table(plain(n=[3, 1, 2, 4, 6, 5], voxels=numbers, GLCM_ID=[0.5] * 6, **dict.fromkeys(names, numbers)))
    assert table.names == ("size", "voxels", "GLCM_ID")
    assert reasons(table)["n"] == "row number"


def test_other_numbers_beside_pyradiomics_features_are_listed_unless_included():
    frame = plain(CT_original_glcm_Id=np.arange(6) / 7, age=[50, 50, 61, 61, 44, 44], side=list("lrlrlr"))
    table = load_table(frame)
    assert table.names == ("CT_original_glcm_Id",)
    assert reasons(table) == {"size": "not a pyradiomics feature", "age": "not a pyradiomics feature", "side": "text"}
    assert table.columns["side"] == tuple("lrlrlr")
    assert "'size', 'age'" in table.notes[0]
    assert load_table(frame, InputOptions(include=["AGE"])).names == ("CT_original_glcm_Id", "age")
    assert load_table(frame, InputOptions(include="*")).names == ("size", "CT_original_glcm_Id", "age")


@pytest.mark.parametrize(
    ("include", "message"),
    [
        ("class", "cannot be a feature"),
        ("patient", "cannot be a feature"),
        ("short_axis_mm", "cannot be a feature"),
        ("original_glcm_Idm", "Did you mean 'original_glcm_Id'"),
        ("age*", "no column matches 'age*'"),
    ],
)
def test_include_is_checked(tmp_path, include, message):
    assert message in refusal(load, tmp_path, CLEAN, include=[include])


def test_two_class_columns_need_a_choice_and_the_other_is_no_feature():
    frame = plain(outcome=[1, 1, 0, 0, 1, 0])
    assert "'class', 'outcome' could each be the class column" in refusal(load_table, frame)
    table = load_table(frame, InputOptions(class_column="Outcome"))
    assert (table.classes, table.names) == (tuple("110010"), ("size",))


def test_a_likely_class_column_is_suggested_not_taken():
    assert "--class-column (perhaps 'hpv')" in refusal(load_table, plain(**{"class": None}, hpv=[0, 1] * 3))


def test_two_patient_columns_need_a_choice_only_if_they_differ():
    assert load_table(plain(MRN=[5, 5, 9, 9, 2, 2])).patients == tuple("aabbcc")
    assert "--patient-column" in refusal(load_table, plain(MRN=[5, 5, 9, 9, 2, 3]))


def test_an_id_is_not_guessed_to_be_the_patient():
    frame = plain(patient=None, ID=list("uvwxyz"), pT=[1, 2, 1, 2, 3, 3])
    assert "--patient-column (perhaps 'ID'), or say with --independent-rows" in refusal(load_table, frame)
    table = load_table(frame, InputOptions(independent_rows=True))
    assert (len(set(table.patients)), table.nodes) == (6, tuple("uvwxyz"))


def test_independent_rows_never_separates_what_the_table_groups():
    options = InputOptions(independent_rows=True)
    assert load_table(plain(), options).patients == tuple("aabbcc")
    assert "not independent" in refusal(load_table, plain(patient=None, Case=list("aabcde")), options)


def test_spellings_of_one_patient_are_joined():
    table = load_table(plain(patient=["HN 7", "\u200bhn7 ", "7", "7.0", "007", "7.5"]))
    assert table.patients == ("HN 7", "HN 7", "7", "7", "7", "7.5")
    assert "2 patients" in table.notes[0]


@pytest.mark.parametrize("cell", ["", "N/A", "?", '""""', "1.23457E+11"])
def test_a_row_without_a_usable_patient_is_refused(tmp_path, cell):
    assert "line 4: " in refusal(load, tmp_path, CLEAN.replace("P2", cell), independent_rows=True)


def test_prediction_needs_neither_classes_nor_patients():
    frame = plain(**{"patient": None, "class": None})
    assert "no column holds classes" in refusal(load_table, frame, InputOptions(independent_rows=True))
    table = load_table(frame, InputOptions(for_prediction=True))
    assert (table.patients, table.classes) == (("",) * 6, ("",) * 6)


@pytest.mark.parametrize("cell", ["", "NaN", "n/a", "#DIV/0!", "#NAME?", "-", "inf", "-Infinity", "(0.6+0.2j)"])
def test_undefined_values_are_missing_not_zero(tmp_path, cell):
    table = load(tmp_path, CLEAN.replace("0.61", cell))
    assert np.argwhere(~np.isfinite(table.values)).tolist() == np.argwhere(np.isnan(table.values)).tolist() == [[1, 1]]
    assert bool(table.notes) == ("inf" in cell.lower())


def test_a_negligible_imaginary_part_is_dropped(tmp_path):
    assert load(tmp_path, CLEAN.replace("0.61", "(0.61+1e-17j)")).values[1, 1] == 0.61


def test_one_text_cell_does_not_turn_a_feature_into_a_text_column():
    assert "row 2, column 'size': '<2' is not a number" in refusal(load_table, plain(size=[1, 9, "<2", 8, 3, 7]))


def test_diagnostics_shifted_under_a_feature_name_are_refused():
    frame = plain(original_shape_Flatness=["(512, 512, 90)"] * 6)
    assert "are the columns shifted" in refusal(load_table, frame)


def test_one_feature_under_two_spellings_is_refused():
    assert "name the same feature" in refusal(load_table, plain(original_glcm_Id=0.5, ORIGINAL_GLCM_ID=0.7))


def test_pyradiomics_label_is_a_mask_value_and_its_failed_case_is_listed(tmp_path):
    assert "'Label' is pyradiomics' mask value" in refusal(load, tmp_path, PYRADIOMICS, patient_column="ID")
    table = load(tmp_path, PYRADIOMICS, patient_column="ID", for_prediction=True)
    assert (table.patients, table.classes) == (("a", "a", "c"), ("",) * 3)
    assert (table.names, table.values.tolist()) == (("original_glcm_Idm",), [[0.5], [0.25], [0.75]])
    assert reasons(table)["Label"] == "mask value"
    assert [(left.patient, left.detail) for left in table.excluded if left.kind == "node"] == [("b", "line 4")]


def test_of_the_diagnostics_only_the_configuration_is_kept():
    kept = "diagnostics_Configuration_EnabledImageTypes"
    assert list(load_table(plain(**{kept: "{'Original': {}}"}, diagnostics_Versions_Numpy="2.0")).columns) == [kept]


def test_pyradiomics_settings_show_whether_label_is_a_mask_value():
    def classes(used):
        settings = [f"{{'binWidth': 25, 'label': {value}}}" for value in used]
        frame = plain(**{"class": None}, label=[1, 2] * 3, diagnostics_Configuration_Settings=settings)
        table = load_table(frame, InputOptions(for_prediction=True))
        assert table.columns["diagnostics_Configuration_Settings"] == tuple(settings)
        return table.classes

    assert classes([1, 2] * 3) == ("",) * 6
    assert classes([1] * 6) == ("1", "2") * 3


@pytest.mark.parametrize("text", [LONG, STACKED, LONG.replace(",", "\t")])
def test_slicer_radiomics_tables_give_one_row_for_each_segment(tmp_path, text):
    table = load(tmp_path, text, for_prediction=True)
    assert table.nodes == ("Neck_segment_a", "Neck_segment_b")
    assert table.names == ("original_shape_MeshVolume", "wavelet-LLH_glcm_Idm")
    assert table.values.tolist() == [[1234.5, 0.45], [210.25, 0.61]]


def test_the_canine_table_has_its_class_and_107_features(shared_data):
    table = load_table(shared_data / "tables" / "canine-cervical-nodes.csv")
    assert (table.values.shape, len(set(table.patients)), table.classes.count("1")) == ((195, 107), 49, 18)
    assert reasons(table) == {"ln_site": "text", "ln_label": "identifier"}


def test_each_public_table_equals_what_pandas_reads(shared_data):
    paths = [*(shared_data / "radmlbench").glob("*.gz"), *(shared_data / "tables").glob("[fw]*.csv")]
    assert len(paths) == 21
    for path in paths:
        frame = pd.read_csv(path, dtype=str)
        classes = frame.pop("Target" if "Target" in frame else "label")
        features = frame.drop(columns=frame.filter(regex="^ID$|^Unnamed|general_info|^vol_(edema|mass)$").columns)
        table = load_table(path, InputOptions(independent_rows=True))
        assert np.array_equal(table.values, features.to_numpy(object).astype(float)), path.name
        assert table.classes == tuple(str(value).lower().removesuffix(".0") for value in classes), path.name


def test_hyphens_and_zeros_before_a_number_do_not_split_a_patient(tmp_path):
    names = ["P-01", "p1", "P_001", "P10", "P1-1", "P11", "P0", "P00"]
    table = load(tmp_path, "patient,class,a\n" + "".join(f"{name},1,0.5\n" for name in names))
    assert table.patients == ("P-01", "P-01", "P-01", "P10", "P1-1", "P11", "P0", "P0")


def test_a_legend_or_number_sign_does_not_hide_a_column(tmp_path):
    table = load(tmp_path, "Patient #,Class (0 = benign),a\n7,0,0.5\n")
    assert (table.patients, table.classes, table.names) == (("7",), ("0",), ("a",))
