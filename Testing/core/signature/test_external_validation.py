import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import expit, logit, ndtr
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from lnfs.parallel import Workers
from lnfs.progress import silent
from lnfs.selection.names import parse_selector
from lnfs.signature.logistic import check_calibration
from lnfs.signature.nested import nested_log_odds
from lnfs.signature.uncertainty import auc_interval, share_interval
from lnfs.validation.problem import pose
from lnfs.validation.settings import Validation
from lnfs.validation.targets import choose_targets
from support.cohorts import node_table
from support.signatures import TWO, new_nodes, quick_fit, training


@pytest.fixture(scope="module")
def model():
    return quick_fit()


def test_the_stored_measures_are_those_of_scikit_learn(model, tmp_path):
    table = new_nodes(strength=1)
    found = model.predict(table, tmp_path / "new.csv")
    stored = json.loads((tmp_path / "new.summary.json").read_text(encoding="utf-8"))["validation"]
    y, log_odds = np.equal(table.classes, "malignant"), logit(found.probability)
    expected = {
        "bacc": metrics.balanced_accuracy_score(y, found.predicted),
        "auc": metrics.roc_auc_score(y, found.probability),
        "sensitivity": metrics.recall_score(y, found.predicted),
        "specificity": metrics.recall_score(~y, ~found.predicted),
        "slope": LogisticRegression(C=1e12, tol=1e-10).fit(log_odds[:, None], y).coef_.item(),
        "intercept": brentq(lambda shift: expit(log_odds + shift).mean() - y.mean(), -9, 9),
    }
    for name, value in expected.items():
        estimate = (stored | stored["calibration"])[name]
        assert estimate["low"] < estimate["value"] == pytest.approx(value, abs=1e-6)
        assert estimate["value"] < estimate["high"]
    assert stored["calibration"]["brier"] == pytest.approx(metrics.brier_score_loss(y, found.probability))
    assert stored["external"]
    assert "External validation on 80 nodes of 20 patients" in found.describe()


def test_unlabelled_nodes_and_unknown_classes_are_predicted_but_not_validated(model):
    table = new_nodes()
    found = model.predict(replace(table, classes=("",) * 7 + ("cyst",) * 5 + table.classes[12:]))
    assert len(found) == 80
    assert found.validation == model.predict(table.take(range(12, 80))).validation
    assert "7 nodes without a class" in found.describe()
    assert "5 nodes of a class that the model does not know ('cyst')" in found.describe()


def test_ecs_counts_as_pathologic_for_a_model_that_saw_none():
    found = quick_fit(node_table(classes=("non-pathologic", "pathologic"))).predict(node_table(seed=1))
    assert (found.validation.nodes, found.validation.positive_nodes) == (56, 37)


def test_training_nodes_are_recognised_rounded_renamed_in_part_or_among_others(model):
    table, other = training(), new_nodes()
    rounded = np.vectorize(lambda value: float(f"{value:.8g}"))(table.values)
    grown = replace(other, values=np.vstack([table.values[:10], other.values[10:]]))
    renamed = replace(table, values=rounded, patients=tuple(f"X{name}" for name in table.patients))
    for nodes in (table, renamed, table.take(range(30, 10, -1)), grown):
        found = model.predict(nodes)
        assert not found.validation.external
        assert "xternal" not in found.describe()


def test_nodes_with_equal_graded_features_are_not_taken_for_training_nodes():
    table, other = (replace(t, values=np.sign(t.values - 1.0)) for t in (training(), new_nodes()))
    model = quick_fit(table, "SDA2")
    assert model.predict(table).validation.external is False
    assert model.predict(other).validation.external is None
    assert "could not be checked" in model.predict(other).describe()


def test_what_cannot_be_estimated_is_left_undefined_and_explained(model, tmp_path):
    table = new_nodes()
    one_side = model.predict(table.take(np.flatnonzero(np.equal(table.classes, "benign"))), tmp_path / "one.csv")
    assert one_side.validation.bacc is one_side.validation.auc is one_side.validation.sensitivity is None
    assert one_side.validation.specificity == model.predict(table).validation.specificity
    no_patients = model.predict(replace(table, patients=("",) * 80))
    assert no_patients.validation.auc == model.predict(table).validation.auc.value
    assert "Intervals need each node's patient" in no_patients.describe()
    separated = model.predict(new_nodes(strength=6)).validation
    assert separated.calibration.slope is None
    assert separated.auc.low < separated.auc.value == 1


def test_intervals_keep_their_coverage_when_a_patients_nodes_are_alike():
    rng, groups, held = np.random.default_rng(0), np.arange(200) // 5, []
    for _ in range(300):
        y = (np.arange(40) < 16)[groups]
        scores = 1.5 * (y - 0.5) + 0.8 * rng.normal(size=40)[groups] + 0.6 * rng.normal(size=200)
        check = check_calibration(1.5 * scores[None] + logit(0.4), y, groups)
        found = (auc_interval(scores, y, groups), share_interval(scores[y] > 0, groups[y]), check.slope)
        truths = (ndtr(1.5 / 2**0.5), ndtr(0.75), 1)
        held.append([low <= truth <= high for (_, low, high), truth in zip(found, truths, strict=True)])
    assert np.mean(held, axis=0) == pytest.approx([0.95] * 3, abs=0.04)


def test_probabilities_are_calibrated_on_new_patients_at_an_uneven_prevalence():
    design = {"classes": ("benign", "benign", "benign", "malignant"), "nodes": 2}

    def nodes(patients, seed):
        table = node_table(patients, strength=0, seed=seed, **design)
        table.values[:, 1:4] += np.equal(table.classes, "malignant")[:, None]
        return table

    model = quick_fit(nodes(400, 0), "SDA10")
    for check in (model.calibration.check, model.predict(nodes(2000, 1)).validation.calibration):
        assert (check.slope.value, check.intercept.value) == pytest.approx((1, 0), abs=0.2)


def test_a_folds_calibration_is_learned_without_that_folds_nodes():
    validation, chain = Validation(repeats=1), parse_selector("SDA3")
    problem = pose(training(), choose_targets(TWO)[0], validation)
    fold = problem.assignment(validation.seed, 0) == 0
    scores = np.random.default_rng(0).normal(size=(1, len(fold)))
    changed = replace(problem, values=np.where(fold[:, None], -problem.values, problem.values))
    before, after = (nested_log_odds(p, scores, chain, validation, Workers(1), silent)[0] for p in (problem, changed))
    assert np.array_equal(before[fold], after[fold])
    assert not np.isclose(before[~fold], after[~fold]).all()
