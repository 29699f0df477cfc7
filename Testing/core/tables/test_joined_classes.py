"""Classes from a second table."""

import pytest

from support.tables import load, reasons, refusal, write

FEATURES = "patient,node,size\nP1,a,1.5\nP1,b,2.5\nP2,a,3.5\n7,a,4.5\n"


def join(folder, features, classes, **options):
    return load(folder, features, classes=write(folder, classes, "classes.csv"), **options)


def test_rows_are_matched_by_name_not_by_order(tmp_path):
    table = join(tmp_path, FEATURES, "Patient ID;Lesion;Diagnosis;age\n7.0;A;ECS;50\np1;b;pathologic;61\nP9;a;ecs;44\n")
    assert table.classes == ("", "pathologic", "", "ecs")
    assert table.names == ("size",)
    assert reasons(table) == {"age": "not a pyradiomics feature", "P9 a": "class without features"}
    assert "no row for 2 nodes" in table.notes[0]


def test_a_class_for_each_patient_goes_to_all_their_nodes_and_says_so(tmp_path):
    table = join(tmp_path, FEATURES, "patient,hpv\nP1,+\nP2,-\n7,-\n", class_column="hpv")
    assert table.classes == ("positive", "positive", "negative", "negative")
    assert "several nodes share one entry" in table.notes[0]


def test_the_second_table_may_bring_the_patients(tmp_path):
    long = "Image type,Feature Class,Feature Name,S_a,S_b\noriginal,glcm,Idm,0.45,0.61\n"
    table = join(tmp_path, long, "segment,dog,class\nS_b,Rex,ecs\nS_a,Bo,pathologic\n", patient_column="dog")
    assert (table.patients, table.classes) == (("Bo", "Rex"), ("pathologic", "ecs"))


def test_differently_named_columns_are_matched_by_the_names_in_them(tmp_path):
    table = join(tmp_path, ",size\nN1,1.5\nN2,2.5\n", "CaseName,label\nN2,1\nN1,0\n", independent_rows=True)
    assert table.classes == ("0", "1")


def test_pyradiomics_output_is_matched_by_mask_and_label(tmp_path):
    features = "Patient,Image,Mask,Label,original_glcm_Idm\nP1,i.nrrd,m.nrrd,1,0.5\nP1,i.nrrd,m.nrrd,2,0.7\n"
    table = join(tmp_path, features, "Mask,Label,class\nm.nrrd,2,ecs\nm.nrrd,1,pathologic\n")
    assert table.classes == ("pathologic", "ecs")


def test_another_column_tells_nodes_apart_where_identifiers_do_not(tmp_path):
    table = join(tmp_path, "patient,side,size\nP1,l,1.5\nP1,r,2.5\n", "patient,side,class\nP1,R,yes\nP1,L,no\n")
    assert table.classes == ("no", "yes")


@pytest.mark.parametrize(
    ("features", "classes", "message"),
    [
        (FEATURES, "class\necs\necs\necs\necs\n", "cannot tell which of its rows"),
        (",size\n0,1.5\n1,2.5\n", ",class\n0,yes\n1,no\n", "cannot tell which of its rows"),
        (FEATURES, "patient,side,class\nP1,l,ecs\nP1,r,ecs\n", "line 3: it differs from line 2"),
        (FEATURES, "patient,node\nP1,a\n", "no class column"),
        (FEATURES, "patient,class\nQ1,ecs\n", "no row matches"),
        (FEATURES, "patient,class\nP1,ecs\nP1,pathologic\n", "line 3: it differs from line 2"),
        (FEATURES, "patient,class\nP1,ecs\nP2,pathologc\n", "classes.csv, line 3: the class 'pathologc'"),
        ("patient,size\nP1,1.5\nP1,2.5\n", "patient,node,class\nP1,a,ecs\n", "this node matches 2 rows"),
        ("patient,class,size\nP1,ecs,1.5\n", "patient,class\nP1,pathologic\n", "'ecs' here but 'pathologic' in"),
        ("patient,node,size\nP1,a,1.5\n", "patient,node,class\nP2,a,ecs\n", "no row matches"),
    ],
)
def test_a_doubtful_join_is_refused(tmp_path, features, classes, message):
    assert message in refusal(join, tmp_path, features, classes, independent_rows=True)


@pytest.mark.parametrize("column", ["Value", "mask value", "Label"])
def test_a_mask_value_in_the_second_table_picks_its_node(tmp_path, column):
    classes = write(tmp_path, f"patient,{column},class\na,2,ecs\n", "classes.csv")
    assert load(tmp_path, "patient,node,x\na,1,0.5\na,2,1.5\n", classes=classes).classes == ("", "ecs")
