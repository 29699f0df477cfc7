"""Classes as people type them, and the tag that stores them in a segment."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lnfs.cohort.classes import canonical_class, read_classes
from lnfs.cohort.tags import NodeTag
from lnfs.errors import InputError
from support.tables import refusal


def classes(*cells):
    return read_classes(cells, [f"line {number}" for number in range(2, len(cells) + 2)])


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        (
            "non-pathologic",
            ["Non pathologic", "NONPATHOLOGICAL", "non_pathologic ", "non–pathologic", "not pathologic"],
        ),
        ("pathologic", ["Pathological", "pathologic.", "ｐａｔｈｏｌｏｇｉｃ", "pathologic without ECS"]),
        ("ecs", ["ECS", "ENE", "extracapsular spread", "Pathologic with ECS", "pathologic (ecs)", "pathologic+ECS"]),
        ("1", ["1", "1.0", "1,00", " 01"]),
        ("0", ["0", "0.0"]),
        ("grade 2", ["Grade  2"]),
        ("", ["", " ", "N/A", "n.a.", "?", "??", "Unknown", "unknown.", "NaN", "-", "#N/A", "None", "unlabelled"]),
    ],
)
def test_spellings_of_a_class_are_one_class(name, spellings):
    assert {canonical_class(text) for text in spellings} == {name}


@given(st.text() | st.text("0.1, ?na/"))
def test_a_canonical_class_stays_as_it_is(text):
    assert canonical_class(canonical_class(text)) == canonical_class(text)


@pytest.mark.parametrize(
    "names",
    [
        "t1,t2,t3,t4a,t4b",
        "grade 1,grade 2,grade 10",
        "stage i,stage ii,stage iii,stage iiia,stage iv",
        "luminal a,luminal b",
        "hpv+,hpv-",
        "-1,1,0",
        "1.5,15",
        "<10 mm,>10 mm",
        "lgg,hgg",
        "nsclc,sclc",
        "ccrcc,chrcc,prcc",
        "male,female",
        "normal,abnormal",
        "typical,atypical",
        "hypodense,hyperdense,isodense",
        "micrometastasis,macrometastasis",
        "responder,non-responder",
        "metastasis,no metastasis",
        "adenoma,adenocarcinoma",
        "lipoma,liposarcoma,lymphoma",
        "lung,lunge nodule",
        "left,right",
        "intranodal,extranodal",
        "non-pathologic,pathologic,ecs,necrotic",
        "良性,恶性",
    ],
)
@pytest.mark.parametrize("count", [1, 20])
def test_real_neighbours_pass(names, count):
    for common in names.split(","):
        cells = [common] * count + names.split(",")
        assert classes(*cells) == tuple(cells)


@pytest.mark.parametrize(
    ("meant", "typed"),
    [
        ("pathologic", "patholgic"),
        ("pathologic", "pathologisch"),
        ("pathologic", "path"),
        ("pathologic", "pathologic?"),
        ("non-pathologic", "non-pathlogic"),
        ("non-pathologic", "non-path"),
        ("ecs", "esc"),
        ("ecs", "ecs+"),
        ("malignant", "malignnat"),
        ("malignant", "maligant"),
        ("benign", "bening"),
        ("benign", "begnin"),
        ("grade 1", "grade1"),
        ("grade 1", "grad 1"),
        ("yes", "y"),
        ("1", "yes"),
        ("0", "o"),
    ],
)
def test_a_misspelt_class_is_pointed_out(meant, typed):
    message = refusal(classes, *[meant] * 8, typed)
    assert message.startswith(f"line 10: the class {typed!r} looks like another spelling of {meant!r}")


def test_a_node_class_that_is_misspelt_throughout_is_pointed_out():
    assert "'pathologic'" in refusal(classes, "ecs", "non-pathologic", *["patologic"] * 9)


def test_minus_is_a_class_only_beside_plus():
    assert classes("+", "-", "") == ("positive", "negative", "")
    assert classes("ecs", "-") == ("ecs", "")


def test_a_measurement_is_no_class_column():
    assert "40 different classes" in refusal(classes, *(f"{number}.5" for number in range(40)))


@given(st.text(), st.text(), st.text())
def test_a_tag_survives_whatever_it_holds(node_class, patient, scan):
    tag = NodeTag(node_class, patient, scan)
    assert NodeTag.decode(tag.encode(), "here") == tag
    assert tag.encode().isascii()
    assert not set(tag.encode()) & set("|\n")


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters() | st.just("\ud800"), max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=3,
)
SOUND = json.loads(NodeTag("ecs", "P1", "staging").encode())


@settings(max_examples=300)
@given(
    st.text()
    | JSON.map(json.dumps)
    | st.dictionaries(st.sampled_from(list(SOUND)), JSON).map(lambda damage: json.dumps(SOUND | damage))
    | st.integers(1, 60).map(lambda length: json.dumps(SOUND)[:length])
)
def test_any_tag_is_read_or_refused_by_place(value):
    try:
        tag = NodeTag.decode(value, "here")
    except InputError as error:
        message = str(error)
    else:
        message = "here: " + tag.node_class + tag.patient + tag.scan
    assert message.encode().startswith(b"here: ")


@pytest.mark.parametrize("version", ["NaN", "0", "true", "0.5", "[" * 100_000, "9" * 5000], ids=lambda text: text[:4])
def test_a_tag_with_a_wrong_version_is_damaged(version):
    assert "damaged" in refusal(NodeTag.decode, json.dumps(SOUND).replace(": 1", f": {version}"), "here")


def test_a_tag_from_a_newer_version_says_so():
    assert "newer" in refusal(NodeTag.decode, '{"version": 2}', "here")
