"""STABLE: its selection and its classifier."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge

from lnfs.selection.lda import balanced_accuracy
from lnfs.selection.names import parse_selector
from lnfs.selection.phase import Tuning
from lnfs.selection.shrunk_lda import Winsorised
from lnfs.selection.training import TrainingSet
from support.node_cohorts import Design, true_accuracies


def _shifted(rows, width, shifts, share=0.5, seed=0):
    y = np.arange(rows) < share * rows
    values = np.random.default_rng(seed).normal(size=(rows, width))
    values[:, : len(shifts)] += np.outer(y, shifts)
    return values, y


def _prepare(values, y, groups=None):
    return TrainingSet.prepare(values, y, np.arange(len(y)) if groups is None else groups)


def _fit(name, values, y, groups=None):
    return parse_selector(name).fit(_prepare(values, y, groups), (0,), Tuning())


def test_each_step_adds_the_feature_that_most_lowers_the_ridge_loss():
    values, y = _shifted(80, 15, [1, 0.8, 0.6])
    values += values[:, ::-1] * 0.5 + values[:, [4]]
    features = Winsorised.of(_prepare(values, y))
    ridge = Ridge(alpha=80 * 60 * features.noise)

    def loss(columns):
        x = features.x[:, columns]
        return np.sum((ridge.fit(x, y).predict(x) - y) ** 2) + ridge.alpha * ridge.coef_ @ ridge.coef_

    chosen = []
    for size in range(1, 7):
        chosen.append(min(set(range(15)) - set(chosen), key=lambda column: loss([*chosen, column])))
        assert _fit(f"STABLE{size}", values, y).scaling.columns.tolist() == sorted(chosen)


@pytest.mark.parametrize("width", [6, 60])
def test_the_weights_have_the_direction_of_an_lda_with_a_ridge(width):
    values, y = _shifted(40, width, [2, 1], share=0.3)
    features = Winsorised.of(_prepare(values, y))
    within = sum(np.cov(features.x[side].T, bias=True) * side.mean() for side in (y, ~y))
    difference = features.x[y].mean(axis=0) - features.x[~y].mean(axis=0)
    expected = np.linalg.solve(within + 30 * features.noise * np.eye(width), difference) / features.scale
    weights = _fit("STABLE60", values, y).weights
    assert weights / np.linalg.norm(weights) == pytest.approx(expected / np.linalg.norm(expected))


def test_a_wild_value_neither_hides_a_feature_nor_decides_a_score():
    values, y = _shifted(100, 30, [1.5, 1.5])
    values[-1, 0] = 1e6
    model = _fit("STABLE2", values, y)
    assert model.scaling.columns.tolist() == [0, 1]
    assert balanced_accuracy(model(values) > 0, y) > 0.8
    assert model(np.full((1, 30), 50.0)) == model(np.full((1, 30), 1e9))


def test_clipping_spares_a_rare_class_far_from_the_rest():
    model = _fit("STABLE1", *_shifted(200, 5, [6], share=0.08))
    values, y = _shifted(4000, 5, [6], seed=1)
    assert balanced_accuracy(model(values) > 0, y) > 0.98


def test_the_threshold_lies_nearer_the_narrower_class():
    values, y = _shifted(2000, 1, [])
    values[y] = 4 + 3 * values[y]
    assert (_fit("STABLE1", values, y)(np.array([[0.7], [1.6]])) > 0).tolist() == [False, True]


def test_of_near_duplicates_only_the_first_is_kept():
    for seed in range(5):
        values, y = _shifted(100, 12, [2, 1.2], seed=seed)
        values[:, 2:8] = values[:, [0]] + 0.1 * values[:, 2:8]
        assert _fit("STABLE2", values, y).scaling.columns.tolist() == [0, 1]


def test_a_clearly_better_near_duplicate_wins_though_it_comes_later():
    values, y = _shifted(20_000, 2, [0, 4])
    values[:, 0] = values[:, 1] + 0.6 * values[:, 0]
    assert np.corrcoef(values.T)[0, 1] > 0.95
    assert _fit("STABLE1", values, y).scaling.columns.tolist() == [1]


def test_shrinkage_eases_with_patients_and_not_with_their_nodes():
    values, y = _shifted(40, 5, [1])
    once = Winsorised.of(_prepare(values, y)).noise
    values, y = np.tile(values, (9, 1)), np.tile(y, 9)
    assert Winsorised.of(_prepare(values, y, np.arange(360) % 40)).noise == pytest.approx(once, rel=0.02)
    assert Winsorised.of(_prepare(values, y)).noise == pytest.approx(once / 9, rel=0.02)


def test_units_and_the_side_called_positive_do_not_matter():
    values, y = _shifted(60, 20, [1, 1], share=0.3)
    other = values * np.logspace(-8, 8, 20) * np.resize([1, -1], 20)
    assert _fit("STABLE5", other, ~y)(other) == pytest.approx(-_fit("STABLE5", values, y)(values))


@given(st.integers(2, 14), st.integers(1, 25), st.integers(1, 12), st.integers(0, 10_000))
def test_awkward_tables_give_exactly_p_features_and_finite_scores(rows, width, size, seed):
    rng = np.random.default_rng(seed)
    y = np.arange(rows) < rng.integers(1, rows)
    noise = rng.normal(size=(rows, 3))
    kinds = np.column_stack([noise, noise > 1, np.exp(9 * noise), np.where(noise > 0, np.nan, noise), y, y * 0])
    values = kinds[:, rng.choice(rng.choice(kinds.shape[1], rng.integers(1, 9)), width)]
    with np.errstate(divide="raise", invalid="raise", over="raise"):
        model = _fit(f"STABLE{size}", values, y, np.arange(rows) // rng.integers(1, 4))
    assert len(model.scaling.columns) == min(size, _prepare(values, y).width)
    assert np.isfinite([*model(values), *model.low, *model.high]).all()


def test_a_feature_that_is_the_class_separates_it():
    values, y = _shifted(12, 8, [], share=0.25)
    values[:, 5] = y
    assert np.array_equal(_fit("STABLE3", values, y)(values) > 0, y)


@pytest.mark.parametrize("name", ["STABLE10", "STABLE5000"])
def test_a_wide_table_needs_no_square_matrix(name):
    values, y = _shifted(30, 5000, [3])
    tracemalloc.start()
    try:
        _fit(name, values, y)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 10 * values.nbytes


def test_it_beats_the_papers_selector_on_new_synthetic_patients():
    rng, design = np.random.default_rng(0), Design("patient", shift=1.7)
    chains, fresh = [parse_selector("STABLE10"), parse_selector("SDA50GA10")], design.new_patients(rng)
    stable, paper = np.mean([true_accuracies(design.draw(rng), chains, *fresh) for _ in range(5)], axis=0)
    assert stable > paper + 0.015
