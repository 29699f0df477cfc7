"""A run's numbers: recomputed independently, free of leaks, and decided by the seed alone."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_selection import SelectFromModel, SelectKBest
from sklearn.metrics import balanced_accuracy_score, recall_score, roc_auc_score

import lnfs
from lnfs.evidence.permutation import swap_classes
from support.cohorts import node_table

pytestmark = pytest.mark.usefixtures("no_report")
SMALL = {"selectors": "RFE4,SDA6GA3_HAFF,RND3", "repeats": 3, "generations": 3, "jobs": 1}
POSITIVE = {"pathologic": ["pathologic", "ecs"], "ecs": ["ecs"], "non-pathologic": ["non-pathologic"]}


def read(run, name):
    return pd.read_csv(run.folder / f"{name}.csv")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return lnfs.benchmark(node_table(), tmp_path_factory.mktemp("run"), by="scan", **SMALL)


def test_held_out_scores_can_be_recomputed_with_scikit_learn(run):
    features, folds, scores = read(run, "features"), read(run, "folds"), read(run, "scores")
    selections, heldout = read(run, "selections"), read(run, "heldout")
    assert len(scores) == 3 * 3 * 3
    for line in scores.itertuples():
        y = features["class"].isin(POSITIVE[line.target]).to_numpy()
        this = "target == @line.target and repeat == @line.repeat"
        predicted, apparent = np.zeros(len(y), bool), []
        for fold, names in selections.query(f"{this} and selector == @line.selector").groupby("fold")["feature"]:
            test = features.index.isin(folds.query(f"{this} and fold == {fold}")["row"])
            assert not set(features["patient"][test]) & set(features["patient"][~test])
            values = features[list(names)].to_numpy()
            model = LinearDiscriminantAnalysis(priors=[0.5, 0.5]).fit(values[~test], y[~test])
            predicted[test] = model.predict(values[test])
            apparent.append(balanced_accuracy_score(y[~test], model.predict(values[~test])))
        assert heldout.query(f"{this} and selector == @line.selector")["predicted"].tolist() == predicted.tolist()
        assert line.bacc_heldout == pytest.approx(balanced_accuracy_score(y, predicted))
        assert line.bacc_apparent == pytest.approx(np.mean(apparent))


def test_the_summary_follows_from_the_predictions_and_selections(run):
    features, heldout, selections = read(run, "features"), read(run, "heldout"), read(run, "selections")
    for line in read(run, "summary").itertuples():
        y = features["class"].isin(POSITIVE[line.target])
        this = "target == @line.target and selector == @line.selector"
        measured = [
            [f(y, part["predicted"]) for f in (balanced_accuracy_score, recall_score)]
            + [roc_auc_score(y, part["score"])]
            for _, part in heldout.query(this).groupby("repeat")
        ]
        assert [line.bacc_heldout, line.sensitivity, line.auc] == pytest.approx(np.mean(measured, axis=0))
        assert line.bacc_low < line.bacc_heldout < line.bacc_high
        chosen = selections.query(this)
        held = pd.crosstab([chosen["repeat"], chosen["fold"]], chosen["feature"])
        size = held.sum(axis=1).mean()
        assert line.n_features == pytest.approx(size)
        assert line.stability == pytest.approx(1 - held.var().sum() / (size * (1 - size / 12)))
        table_2 = run.table("selected_features", line.target, line.selector)
        assert {row["feature"]: (row["count"], row["out_of"]) for row in table_2} == {
            name: (count, 15) for name, count in held.sum().items()
        }


def test_baselines_differences_subgroups_and_misclassified_nodes_agree_with_the_predictions(run):
    features = read(run, "features")
    y = features["class"] == "ecs"
    baselines = {row["selector"]: row["bacc_heldout"] for row in run.table("baselines", "ecs")}
    assert list(baselines) == ["ALL", "RND10", "VOLUME", "SHORT_AXIS"]
    assert baselines["SHORT_AXIS"] == pytest.approx(balanced_accuracy_score(y, features["short_axis_mm"] > 10))
    score = run.table("summary", "ecs", "RFE4")[0]["bacc_heldout"]
    for row in run.table("differences", "ecs", "RFE4"):
        assert row["low"] < row["difference"] == pytest.approx(score - baselines[row["baseline"]])

    heldout = read(run, "heldout").query("target == 'ecs' and selector == 'RFE4'")
    heldout = heldout.assign(y=y[heldout["row"]].to_numpy(), scan=features["scan"][heldout["row"]].to_numpy())
    wrong = heldout.query("y != predicted")["row"].value_counts().to_dict()
    assert {row["row"]: row["wrong"] for row in run.table("misclassified", "ecs", "RFE4")} == wrong
    by_scan = {scan: balanced_accuracy_score(part["y"], part["predicted"]) for scan, part in heldout.groupby("scan")}
    assert {row["value"]: row["bacc_heldout"] for row in run.table("subgroups", "ecs", "RFE4")} == pytest.approx(
        by_scan
    )


def test_the_roc_curve_has_the_area_that_the_summary_states(run):
    for row in run.summary():
        points = run.table("roc", row["target"], row["selector"])
        assert np.trapezoid([point["sensitivity"] for point in points], dx=0.02) == pytest.approx(row["auc"], abs=0.015)


def test_results_depend_on_neither_workers_nor_row_order_nor_other_selectors(run, tmp_path):
    shuffled = node_table().take(np.random.default_rng(1).permutation(56))
    other = lnfs.benchmark(shuffled, tmp_path, **SMALL | {"selectors": "SDA6,SDA9_HAFF,SDA6GA3_HAFF,GA3", "jobs": 2})
    for name in ("summary", "scores", "selections"):
        assert other.table(name, selector="SDA6GA3_HAFF") == run.table(name, selector="SDA6GA3_HAFF") != []


def test_row_order_is_of_no_account_when_rows_are_independent(tmp_path):
    table = node_table(patients=40, nodes=1)
    frame = pd.DataFrame(table.values, columns=table.names).assign(label=table.classes)
    runs = [
        lnfs.benchmark(rows, tmp_path / name, independent_rows=True, **SMALL)
        for name, rows in (("a", frame), ("b", frame[::-1].reset_index(drop=True)))
    ]
    assert runs[0].summary() == runs[1].summary()


def test_another_seed_gives_other_folds(run, tmp_path):
    assert lnfs.benchmark(node_table(), tmp_path, seed=1, **SMALL).table("folds") != run.table("folds")


def test_nothing_is_learned_from_a_held_out_patient(tmp_path):
    table = node_table(width=20)
    table.values[::7, 2] = np.nan
    table.values[:, 5] = table.values[:, 4] + table.values[:, 5] / 10
    changed = table.values.copy()
    changed[:3] = changed[:3] * 50 + 9  # three of the first patient's four nodes
    settings = SMALL | {"selectors": "HCFR0.3,RFECV_HAFF,SDA6GA3_HAFF,GA3_CV,STABLE3,LASSO3,ALL", "target": "ecs"}
    runs = [
        lnfs.benchmark(replace(table, values=v), tmp_path / n, **settings)
        for n, v in (("a", table.values), ("b", changed))
    ]
    without = {(row["repeat"], row["fold"]) for row in runs[0].table("folds") if row["row"] == 3}
    before, after = (
        [row for row in run.table("selections") if (row["repeat"], row["fold"]) in without] for run in runs
    )
    assert before == after != []
    before, after = ([row["score"] for row in run.table("heldout") if row["row"] == 3] for run in runs)
    assert before == pytest.approx(after, rel=1e-9)


def test_features_that_identify_the_patient_stay_at_chance(tmp_path):
    heldout, apparent, signals = [], [], []
    for seed in range(6):
        rng = np.random.default_rng(seed)
        table = node_table(patients=28, nodes=9, width=40)
        table = replace(
            table,
            values=np.repeat(rng.normal(size=(28, 40)), 9, axis=0) + rng.normal(size=(252, 40)) / 10,
            classes=tuple(np.repeat(rng.permutation(28) % 2, 9).astype(str)),
        )
        run = lnfs.benchmark(table, tmp_path / str(seed), **SMALL | {"selectors": "SDA20GA10"})
        heldout.append(run.summary()[0]["bacc_heldout"])
        apparent.append(run.summary()[0]["bacc_apparent"])
        signals.append("carry a signal" in run.verdict("1"))
    assert np.mean(heldout) == pytest.approx(0.5, abs=0.08)
    assert np.mean(apparent) > 0.95
    assert sum(signals) <= 1


def test_the_paper_protocol_marks_its_outputs_and_selectors_without_chance(tmp_path):
    run = lnfs.benchmark(node_table(), tmp_path, protocol="paper", target="ecs", selectors="RFE4,RND3", jobs=1)
    rfe, random = run.table("summary")
    assert (rfe["bacc_heldout"], rfe["bacc_low"], rfe["stability"], rfe["repeats_itself"]) == (None, None, None, 1)
    assert random["repeats_itself"] == 0
    assert {(row["count"], row["out_of"]) for row in run.table("selected_features", selector="RFE4")} == {(100, 100)}
    assert {row["note"] for name in ("summary", "scores", "selections") for row in run.table(name)} == {"apparent"}
    assert "apparent" in run.verdict("ecs")


def test_a_users_own_selector_joins_a_run(tmp_path):
    trees = SelectFromModel(ExtraTreesClassifier(3), max_features=2)
    settings = {"selectors": ["ANOVA3", SelectKBest(k=3), ("trees", trees)], "repeats": 1, "target": "ecs", "jobs": 1}
    run, again = (lnfs.benchmark(node_table(), tmp_path / name, **settings) for name in "ab")
    anova, own, _ = run.table("summary")
    assert own == anova | {"selector": "SelectKBest"}
    assert run.table("selections") == again.table("selections")
    with pytest.raises(lnfs.InputError, match="selectors of your own"):
        lnfs.repeat(run.folder, tmp_path / "c")


def test_the_curve_passes_through_the_selectors_own_score(run, tmp_path):
    curve = lnfs.benchmark(node_table(), tmp_path, curve="rfe", **SMALL | {"selectors": "RFE5"})
    points = {row["size"]: row["bacc_heldout"] for row in curve.table("curve", "ecs")}
    assert list(points) == [1, 2, 3, 5, 7, 10]
    assert points[5] == curve.summary("ecs")[0]["bacc_heldout"]


def test_permutations_swap_whole_patients_with_as_many_nodes():
    groups = np.repeat(np.arange(12), [1, 2, 3] * 4)
    y = np.random.default_rng(0).random(len(groups)) < 0.5
    swapped = swap_classes(y, groups, np.random.default_rng(1))
    assert not np.array_equal(swapped, y)
    assert sorted(tuple(swapped[groups == g]) for g in range(12)) == sorted(tuple(y[groups == g]) for g in range(12))


@pytest.mark.parametrize(("strength", "lowest", "highest"), [(2, 0.025, 0.025), (0, 0.1, 1)])
def test_the_permutation_test_tells_signal_from_none(tmp_path, strength, lowest, highest):
    run = lnfs.benchmark(node_table(strength=strength), tmp_path, target="ecs", permutations=39, **SMALL)
    (row,) = run.table("permutations", selector="RFE4")
    assert lowest <= row["p_value"] <= highest
    assert row["p_adjusted"] >= row["p_value"]


def test_a_near_duplicate_is_named_as_a_stand_in(tmp_path):
    table = node_table(strength=0)
    signal = 3 * (np.array(table.classes) == "ecs") + table.values[:, 1]
    table.values[:, 1], table.values[:, 2] = signal + table.values[:, 3] / 50, signal + table.values[:, 4] / 50
    run = lnfs.benchmark(table, tmp_path, target="ecs", selectors="ANOVA1", jobs=1)
    first, second = run.table("selected_features")
    assert (first["stand_ins"], first["count_with_stand_ins"]) == (second["feature"], 100)


def test_the_canine_nodes_look_good_but_do_not_hold(shared_data, tmp_path):
    table = shared_data / "tables" / "canine-cervical-nodes.csv"
    run = lnfs.benchmark(table, tmp_path, selectors="SDA50GA10", repeats=5, jobs=1)
    (row,) = run.summary()
    assert 0.5 <= row["bacc_heldout"] <= 0.6
    assert row["bacc_apparent"] == pytest.approx(0.9, abs=0.04)
    assert run.verdict("1").startswith("No signal")
    assert "MinorAxisLength over 10 mm, standing in" in run.table("baselines")[-1]["description"]


def test_the_10_mm_rule_learns_its_direction_only_where_the_class_names_give_none(tmp_path):
    def rule(*small_and_large):
        run = lnfs.benchmark(node_table(classes=small_and_large, strength=3), tmp_path / small_and_large[0], **SMALL)
        return run.table("baselines", selector="SHORT_AXIS")[0]["bacc_heldout"]

    expected = rule("benign", "malignant")
    assert expected > 0.75
    assert [rule("left", "right"), rule("right", "left"), 1 - rule("malignant", "benign")] == pytest.approx(
        [expected] * 3
    )
