"""Our own feature tables on disk."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lnfs.inputs import InputOptions, load_table
from lnfs.tables import write as writing
from lnfs.tables.feature_table import Exclusion, FeatureTable
from lnfs.tables.write import write_feature_table
from support.tables import assert_same, refusal, write

TABLE = FeatureTable(
    patients=("=P1", "P2", "P2"),
    scans=("staging", "", "planning"),
    nodes=("Knoten ä", "-1", "II, left"),
    classes=("ecs", "", "pathologic"),
    names=("original_glcm_Id", "age", "index"),
    values=np.array([[0.1 + 0.2, 61, 1], [np.nan, 44, 2], [-0.0, 44, 3]]),
    short_axis=np.array([12.5, np.nan, 1 / 3]),
    columns={"segment_id": ("Segment_1", "2", "3"), "hpv": ("1", "0", "0")},
    excluded=(Exclusion("node", "tiny", "empty segment", "no voxels", "P3", "staging"),),
    notes=("A note.",),
    extraction={"engine": "builtin", "settings": {"bin_width": 25.0}, "versions": {}},
    synthetic=True,
)


@pytest.fixture
def path(tmp_path):
    write_feature_table(TABLE, tmp_path / "features.csv")
    return tmp_path / "features.csv"


def test_the_files_have_the_documented_names_and_columns(path):
    write_feature_table(TABLE, path.with_name("neck.csv"))
    names = {"features.csv", "excluded.csv", "features.info.json", "neck.csv", "neck.excluded.csv", "neck.info.json"}
    assert {file.name for file in path.parent.iterdir()} == names
    frame = pd.read_csv(path)
    assert list(frame) == ["patient", "scan", "node", "class", "short_axis_mm", *TABLE.names]
    assert frame.patient[0] == "'=P1"
    assert pd.read_csv(path.with_name("excluded.csv")).reason.tolist() == ["empty segment"]


@given(
    st.lists(st.floats(allow_infinity=False), min_size=9, max_size=9),
    st.tuples(*[st.text(st.characters(exclude_categories=["Cs"]))] * 3),
    st.booleans(),
)
def test_a_written_table_comes_back_bit_for_bit(tmp_path_factory, numbers, texts, with_short_axis):
    table = replace(TABLE, values=np.reshape(numbers, (3, 3)), nodes=texts, scans=texts, columns={"note": texts})
    table = table if with_short_axis else replace(table, short_axis=None)
    path = tmp_path_factory.mktemp("stored") / "t.csv"
    write_feature_table(table, path)
    assert_same(table, load_table(path))


def test_the_stored_sample_of_version_1_opens():
    assert_same(TABLE, load_table(Path(__file__).parents[2] / "samples" / "feature-table-1" / "features.csv"))


def test_a_table_sorted_and_labelled_in_a_spreadsheet_keeps_its_record(path):
    frame = pd.read_csv(path).fillna({"class": "Non pathologic"}).iloc[::-1]
    frame.to_csv(path, sep=";", decimal=",", index=False)
    table = load_table(path)
    assert table.classes == ("pathologic", "non-pathologic", "ecs")
    assert table.columns["segment_id"] == ("3", "2", "Segment_1")
    assert (table.names, table.extraction, table.excluded) == (TABLE.names, TABLE.extraction, TABLE.excluded)
    assert table.synthetic
    assert "edited" in table.notes[1]


def test_a_stored_table_that_was_cut_short_is_refused_or_says_so(path):
    whole = path.read_bytes()
    path.write_bytes(whole[:-8])
    assert "line 4: 7 cells" in refusal(load_table, path)
    path.write_bytes(b"".join(whole.splitlines(keepends=True)[:-1]))
    assert "it had 3 rows and has 2" in load_table(path).notes[1]


def test_another_table_under_the_same_name_does_not_inherit_the_record(path):
    write(path.parent, "patient,scan,node,class,age\nQ,x,y,ecs,50\n", path.name)
    table = load_table(path)
    assert (table.extraction, table.synthetic) == (None, False)


def test_options_apply_to_stored_tables_and_tables_in_memory(path):
    for source in (path, TABLE):
        table = load_table(source, InputOptions(class_column="hpv"))
        assert (table.classes, table.names, table.extraction) == (("1", "0", "0"), TABLE.names, TABLE.extraction)
        assert np.array_equal(table.values, TABLE.values, equal_nan=True)
        assert load_table(source, InputOptions(include=["hpv"])).values[:, -1].tolist() == [1, 0, 0]


def test_a_table_in_memory_gets_the_checks_of_a_file():
    assert load_table(TABLE) is TABLE
    assert load_table(replace(TABLE, patients=("a", "A ", "b"))).patients == ("a", "a", "b")
    assert "node 2: the row has no patient" in refusal(load_table, replace(TABLE, patients=("a", "", "b")))
    assert "node 3: the class 'esc'" in refusal(load_table, replace(TABLE, classes=("ecs", "", "esc")))


def test_each_damaged_field_of_the_record_is_refused(path):
    record = path.with_name("features.info.json")
    sound = json.loads(record.read_bytes())
    for key in sound:
        for damage in (3.5, [[1]], {"a": 1}, ...):
            if key == "extraction" and isinstance(damage, dict):
                continue
            record.write_text(json.dumps({k: v for k, v in (sound | {key: damage}).items() if v is not ...}))
            assert refusal(load_table, path).startswith(str(record))
    record.write_text(json.dumps(sound | {"format_version": 2}))
    assert "newer LNFeatureSelection" in refusal(load_table, path)


def test_a_full_disk_leaves_the_earlier_table_whole(path, monkeypatch):
    def full(*args):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(writing, "write_json", full)
    with pytest.raises(OSError, match="No space") as caught:
        write_feature_table(TABLE.take([0]), path)
    assert Path(caught.value.filename).parent == path.parent
    assert_same(TABLE, load_table(path))
    assert len(list(path.parent.iterdir())) == 3
