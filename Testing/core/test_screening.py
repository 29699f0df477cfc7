"""Tables that would mislead a benchmark."""

from dataclasses import replace

import numpy as np
import pytest

import lnfs
from support.cohorts import node_table

pytestmark = pytest.mark.usefixtures("no_report")
SMALL = {"selectors": "RFE4", "repeats": 2, "jobs": 1}


def left_out(run):
    return [(row["name"], row["reason"]) for row in run.table("excluded")]


def with_column(table, name, column):
    return replace(table, names=(*table.names, name), values=np.column_stack([table.values, column]))


def test_an_unlabelled_node_is_left_out_and_counted_not_taken_for_a_negative(tmp_path):
    table = node_table()
    run = lnfs.benchmark(replace(table, classes=("", *table.classes[1:])), tmp_path / "a", **SMALL)
    assert left_out(run) == [("node 0", "no class")]
    assert run.info["cohort"]["excluded_nodes"] == {"no class": 1}
    assert run.summary() == lnfs.benchmark(table.take(range(1, 56)), tmp_path / "b", **SMALL).summary()


@pytest.mark.parametrize("reason", ["constant", "copies the class"])
def test_a_useless_or_telltale_column_is_listed_and_changes_nothing(tmp_path, reason):
    table = node_table()
    column = np.full(56, 0.1) if reason == "constant" else 2.5 * (np.array(table.classes) == "ecs")
    run = lnfs.benchmark(with_column(table, "odd", column), tmp_path / "a", **SMALL)
    assert left_out(run) == [("odd", reason)]
    assert run.summary() == lnfs.benchmark(table, tmp_path / "b", **SMALL).summary()


def test_a_node_listed_twice_counts_once(tmp_path):
    table = node_table()
    run = lnfs.benchmark(table.take([*range(56), 5]), tmp_path / "a", **SMALL)
    assert left_out(run) == [("node 1", "duplicate node")]
    assert run.summary() == lnfs.benchmark(table, tmp_path / "b", **SMALL).summary()


def test_patients_who_share_a_node_share_a_fold(tmp_path):
    table = node_table().take([*range(56), 0])
    run = lnfs.benchmark(replace(table, patients=(*table.patients[:56], "P009")), tmp_path, **SMALL | {"repeats": 8})
    fold = {(row["target"], row["repeat"], row["patient"]): row["fold"] for row in run.table("folds")}
    assert all(fold[target, repeat, "P000"] == fold[target, repeat, "P009"] for target, repeat, _ in fold)
    assert any("more than one patient" in note for note in run.notes)


def test_rows_that_are_equal_by_chance_are_all_kept(tmp_path):
    table = node_table(width=3)
    run = lnfs.benchmark(
        replace(table, values=(table.values > np.median(table.values, axis=0)) * 1.0), tmp_path, **SMALL
    )
    assert run.info["cohort"]["nodes"] == 56
    assert any("Only 3 features are usable" in note for note in run.notes)


def test_missing_values_are_counted(tmp_path):
    table = node_table()
    table.values[:5, 1] = table.values[9] = np.nan
    run = lnfs.benchmark(table, tmp_path, **SMALL)
    assert left_out(run) == [("node 1", "no feature value")]
    assert any(note.startswith("5 missing") for note in run.notes)


def ecs_in(patients):
    table = node_table(classes=("non-pathologic", "pathologic"))
    return replace(table, classes=tuple("ecs" if row < 4 * patients else c for row, c in enumerate(table.classes)))


def test_few_patients_in_a_class_give_fewer_folds_said_aloud(tmp_path):
    run = lnfs.benchmark(ecs_in(2), tmp_path, **SMALL | {"selectors": "RFECV,GA2_CV,STABLE3", "generations": 2})
    assert {row["fold"] for row in run.table("folds", "ecs")} == {0, 1}
    assert any("2 folds, not 5" in note and "ecs in 2" in note for note in run.notes)


def test_a_class_in_one_patient_is_refused_if_asked_for_and_else_reported(tmp_path):
    with pytest.raises(lnfs.InputError, match="ecs in 1 patient"):
        lnfs.benchmark(ecs_in(1), tmp_path, target="ecs", **SMALL)
    run = lnfs.benchmark(ecs_in(1), tmp_path, **SMALL)
    assert run.targets == ["pathologic", "non-pathologic"]
    assert any("Not analysed: Target ecs" in note for note in run.notes)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"patients": ("P",) * 56}, "at least 2 patients"),
        ({"classes": ("ecs",) * 56}, "two classes"),
        ({"classes": ("",) * 56}, "class"),
        ({"values": np.ones((56, 12))}, "12 are constant"),
        ({"values": np.full((56, 12), np.inf)}, "MeshVolume of node 'node 0' is inf"),
        ({"names": tuple(map(str, range(12_001))), "values": np.ones((56, 12_001))}, "limit"),
    ],
)
def test_a_table_that_cannot_be_analysed_is_refused(tmp_path, change, message):
    with pytest.raises(lnfs.InputError, match=message):
        lnfs.benchmark(replace(node_table(), **change), tmp_path, **SMALL)


@pytest.mark.parametrize(
    "setting",
    [{"folds": 1}, {"repeats": 0}, {"seed": -1}, {"protocol": "loo"}, {"jobs": 0}, {"population": 1}, {"by": "site"},
     {"sda_ridge": float("nan")}, {"permutations": -1}, {"curve": "SDA10"}, {"selectors": " "}, {"target": "x"}],
)  # fmt: skip
def test_a_bad_setting_is_refused_before_anything_is_written(tmp_path, setting):
    with pytest.raises(lnfs.InputError):
        lnfs.benchmark(node_table(), tmp_path, **SMALL | setting)
    assert not list(tmp_path.glob("[!.]*"))
