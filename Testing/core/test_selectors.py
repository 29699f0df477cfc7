"""Each selector against an independent reference."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import RFE, SelectKBest, f_classif
from sklearn.linear_model import ElasticNet, lars_path
from sklearn.metrics import balanced_accuracy_score

from lnfs import make_selector
from lnfs.selection.folds import inner_splits
from lnfs.selection.lda import fit_lda
from lnfs.selection.phase import Tuning
from lnfs.selection.phases.ga import GeneticCv
from lnfs.selection.phases.rfe import RfeCv
from lnfs.selection.subsets import SwapScorer
from lnfs.selection.training import TrainingSet
from support.cohorts import planted
from support.plain_lda import plain_fitness, plain_scores, plain_weights, z_scores

seeds = st.integers(0, 10_000)


def chosen(name, values, y, seed=0, **tuning):
    return make_selector(name, seed, **tuning).fit(values, y).get_support(indices=True).tolist()


def prepared(values, y, groups=None):
    return TrainingSet.prepare(values, y, np.arange(len(y)) if groups is None else groups)


def lda():
    return LinearDiscriminantAnalysis(priors=[0.5, 0.5])


@pytest.fixture(scope="module")
def canine(shared_data):
    table = pd.read_csv(shared_data / "tables" / "canine-cervical-nodes.csv")
    return table.filter(like="original_").to_numpy(), table["metastatic"].to_numpy() == 1


@given(seeds)
def test_lda_predicts_as_scikit_learn_does(seed):
    values, y = planted(seed=seed)
    model = fit_lda(prepared(values[:80], y[:80]))
    assert np.array_equal(model(values[80:]) > 0, lda().fit(values[:80], y[:80]).predict(values[80:]))


@given(seeds)
def test_lda_with_more_columns_than_rows_equals_a_plain_solve(seed):
    values, y = planted(rows=30, width=70, seed=seed)
    z = z_scores(values)
    assert fit_lda(prepared(values, y))(values) == pytest.approx(plain_scores(z, y, z), rel=1e-5)


def test_missing_values_get_the_training_median_and_constant_columns_go():
    values = np.array([[1, 5, np.nan], [2, 5, np.nan], [9, 5, np.nan], [np.nan, 5, np.nan]])
    data = prepared(values, np.array([False, False, True, True]))
    assert data.scaling.columns.tolist() == [0]
    assert data.scaling.apply(np.full((1, 3), np.nan)) == data.z[1]


@given(seeds, st.integers(1, 8))
def test_swapped_subsets_score_as_if_refitted(seed, size):
    values, y = planted(rows=61, width=12, seed=seed)
    values[:, 5] = values[:, 4]
    rng = np.random.default_rng(seed)
    bases, slots, genes = (rng.integers(top, size=(3, n)) for top, n in ((12, size), (size, 4), (12, 4)))
    scores = SwapScorer(prepared(values, y))(bases, slots, genes)
    for family, child in np.ndindex(3, 4):
        subset = bases[family].copy()
        subset[slots[family, child]] = genes[family, child]
        assert scores[family, child] == pytest.approx(plain_fitness(z_scores(values), y, subset))


@pytest.mark.parametrize(("width", "size"), [(20, 1), (30, 5), (150, 20)])
def test_rfe_matches_scikit_learn(width, size):
    values, y = planted(rows=300, width=width, seed=width)
    reference = RFE(lda(), n_features_to_select=size).fit(z_scores(values), y)
    assert chosen(f"RFE{size}", values, y) == reference.get_support(indices=True).tolist()


def refit_loop(values, y, size):
    z, kept = z_scores(values), list(range(values.shape[1]))
    while len(kept) > size:
        del kept[np.abs(plain_weights(z[:, kept], y)).argmin()]
    return kept


@pytest.mark.parametrize("size", [51, 10])
def test_rfe_matches_a_refit_loop_on_the_canine_table(canine, size):
    z = z_scores(canine[0])
    first_copy = (np.abs(z.T @ z / len(z)) > 1 - 1e-12).argmax(axis=0)  # which of two copies stays is arbitrary
    assert sorted(first_copy[chosen(f"RFE{size}", *canine)]) == sorted(first_copy[refit_loop(*canine, size)])


@pytest.mark.parametrize("seed", range(3))
def test_rfe_matches_a_refit_loop_with_more_columns_than_rows(seed):
    values, y = planted(rows=50, width=200, seed=seed)
    assert chosen("RFE10", values, y) == refit_loop(values, y, 10)


def test_rfe_keeps_the_first_of_two_copies():
    values, y = planted(informative=1, strength=3)
    assert chosen("RFE1", np.column_stack([values, 3 * values[:, 0]]), y) == [0]


def test_rfecv_keeps_the_smallest_size_with_the_best_inner_score():
    values, y = planted(width=8, seed=3)
    groups = np.arange(len(y)) // 4
    accuracy = np.zeros(8)
    for train, test in inner_splits(y, groups, np.random.default_rng(1)):
        assert not set(groups[train]) & set(groups[test])
        for size in range(1, 9):
            kept = values[:, refit_loop(values[train], y[train], size)]
            accuracy[size - 1] += balanced_accuracy_score(y[test], lda().fit(kept[train], y[train]).predict(kept[test]))
    found = RfeCv().select(prepared(values, y, groups), np.random.default_rng(1), Tuning())
    assert sorted(found) == refit_loop(values, y, accuracy.round(9).argmax() + 1)


def elastic_net_knots(values, y, ridge):
    """The active set between each pair of knots, from scikit-learn's lasso on the augmented data."""
    rows, width = values.shape
    design = np.vstack([z_scores(values), np.sqrt(rows * ridge) * np.eye(width)])
    alphas, _, path = lars_path(design, np.append(z_scores(y * 1.0), np.zeros(width)), method="lasso", max_iter=1000)
    sets = [np.flatnonzero(np.abs(path[:, k] + path[:, k + 1]) > 1e-14).tolist() for k in range(len(alphas) - 1)]
    return sets, (alphas[1:] + alphas[:-1]) / 2 * len(design) / rows


@given(seeds, st.integers(1, 25), st.sampled_from([0.001, 0.05, 1.0]))
def test_sda_stops_where_the_next_feature_is_about_to_enter(seed, size, ridge):
    values, y = planted(rows=40, width=30, mixing=3, seed=seed)
    sets, _ = elastic_net_knots(values, y, ridge)
    expected = next(now for now, then in zip(sets, sets[1:], strict=False) if len(now) == size < len(then))  # noqa: RUF007
    assert chosen(f"SDA{size}", values, y, sda_ridge=ridge) == expected


@pytest.mark.parametrize("size", [10, 51])
def test_sda_equals_coordinate_descent_on_the_canine_table(canine, size):
    z, y = z_scores(canine[0]), z_scores(canine[1] * 1.0)
    found, (low, high) = chosen(f"SDA{size}", *canine), (1e-5, 1.0)
    supports = []
    for _ in range(25):
        l1 = np.sqrt(low * high)
        net = ElasticNet(l1 + 0.05, l1_ratio=l1 / (l1 + 0.05), precompute=True, tol=1e-12, max_iter=10**5).fit(z, y)
        supports.append(np.flatnonzero(net.coef_).tolist())
        low, high = (l1, high) if len(supports[-1]) > size else (low, l1)
    assert found in supports


@pytest.mark.parametrize("seed", range(8))
def test_ga_finds_the_brute_force_optimum(seed):
    values, y = planted(width=14, informative=6, strength=0.5, mixing=1, seed=seed)
    z = z_scores(values)
    best = max(plain_fitness(z, y, subset) for size in (1, 2, 3) for subset in combinations(range(14), size))
    found = chosen("GA3", values, y, seed)
    assert len(found) <= 3
    assert plain_fitness(z, y, found) == pytest.approx(best)


def test_ga_scores_5100_candidates(monkeypatch):
    counts, score = [], SwapScorer.__call__
    monkeypatch.setattr(SwapScorer, "__call__", lambda *given: counts.append(given[3].size) or score(*given))
    chosen("GA10", *planted(rows=200, width=60, strength=0))
    assert sum(counts) == 5100


def test_ga_cv_finds_the_optimum_over_its_inner_folds():
    values, y = planted(width=8, informative=4, strength=0.5)
    groups, z = np.arange(len(y)) // 3, z_scores(values)
    splits = list(inner_splits(y, groups, np.random.default_rng(2)))

    def inner(subset):
        kept = z[:, sorted(set(subset))]
        return sum(balanced_accuracy_score(y[b], plain_scores(kept[a], y[a], kept[b]) > 0) for a, b in splits)

    found = GeneticCv(size=2).select(prepared(values, y, groups), np.random.default_rng(2), Tuning())
    assert inner(found) == pytest.approx(max(inner((a, b)) for a in range(8) for b in range(a, 8)))


def test_best_of_many_random_draws_is_the_optimum_and_one_draw_is_uniform():
    values, y = planted(width=6, informative=2, strength=1)
    z = z_scores(values)
    best = max(plain_fitness(z, y, pair) for pair in combinations(range(6), 2))
    assert plain_fitness(z, y, chosen("RND2_BEST300", values, y)) == best
    counts = np.bincount(np.ravel([chosen("RND2", values, y, seed) for seed in range(300)]))
    assert counts == pytest.approx([100] * 6, abs=30)


def test_hcfr_keeps_one_random_member_of_each_cluster():
    rng = np.random.default_rng(0)
    values = np.repeat(rng.normal(size=(400, 4)), 3, axis=1) * np.tile([1, -1, 1], 4) + rng.normal(size=(400, 12)) / 2
    picks = [chosen("HCFR0.303", values, np.arange(400) % 2, seed) for seed in range(20)]
    assert all([column // 3 for column in pick] == [0, 1, 2, 3] for pick in picks)
    assert set(np.ravel(picks)) == set(range(12))
    assert len(chosen("HCFR0.95", values, np.arange(400) % 2)) == 12


def plain_haff(values, y):
    z, kept = z_scores(values), list(range(values.shape[1]))
    while True:
        weights, r = plain_weights(z[:, kept], y), np.corrcoef(z[:, kept].T)
        cancelling = np.where(np.abs(r) > 0.95, r * np.outer(weights, weights), 0)
        if cancelling.min() >= 0:
            return kept
        pair = np.unravel_index(cancelling.argmin(), cancelling.shape)
        del kept[min(pair, key=lambda index: abs(weights[index]))]


@given(seeds, st.sampled_from([25, 100]))
def test_haff_equals_a_refit_loop(seed, rows):
    values, y = planted(rows=rows, width=10, seed=seed)
    rng = np.random.default_rng(seed)
    values = np.tile(z_scores(values), 3) * rng.choice([-1, 1], 30) + rng.normal(size=(rows, 30)) / 8
    expected = plain_haff(values, y)
    assert len(expected) < 30
    assert chosen("ALL_HAFF", values, y) == expected


def test_haffcorr_drops_only_anticorrelated_features_whatever_the_classes():
    values, y = planted(width=3)
    values = np.column_stack([values, values[:, 0], -values[:, 1]])
    assert chosen("ALL_HAFFCORR", values, y) == chosen("ALL_HAFFCORR", values, y[::-1]) == [0, 1, 2, 3]


def test_the_second_phase_searches_within_the_first():
    values, y = planted(width=40)
    assert set(chosen("SDA12GA4", values, y)) < set(chosen("SDA12", values, y))
    assert set(chosen("RFE12GA4_HAFF", values, y)) < set(chosen("RFE12_HAFF", values, y))


def test_anova_matches_scikit_learn():
    values, y = planted(width=40)
    assert chosen("ANOVA7", values, y) == SelectKBest(f_classif, k=7).fit(values, y).get_support(indices=True).tolist()


@pytest.mark.parametrize("seed", range(4))
def test_lasso_keeps_the_largest_weights_of_a_general_optimiser(seed):
    values, y = planted(width=20, seed=seed)
    z = prepared(values, y).z
    signed = np.column_stack([z, -z, np.ones(len(y))]) * np.where(y, 1, -1)[:, None]
    share = 0.5 / np.where(y, y.sum(), (~y).sum())
    penalty, weights = np.abs(share @ signed).max() / 2, np.zeros(20)
    while np.count_nonzero(weights) < 6:
        penalty /= 1.5
        loss = lambda x, penalty=penalty: share @ np.logaddexp(0, -signed @ x) + penalty * x[:40].sum()  # noqa: E731
        parts = minimize(loss, np.zeros(41), bounds=[(0, None)] * 40 + [(None, None)], tol=1e-12).x
        weights = parts[:20] + parts[20:40]
    assert chosen("LASSO6", values, y) == sorted(weights.argsort()[-6:])


def test_mrmr_passes_over_a_copy_that_anova_takes():
    values, y = planted(rows=400, width=6, informative=2, mixing=0, seed=1)
    strongest = chosen("ANOVA1", values, y)[0]
    values = np.column_stack([values, values[:, strongest]])
    assert chosen("ANOVA2", values, y) == [strongest, 6]
    assert chosen("MRMR2", values, y) == [0, 1]


@pytest.mark.parametrize("name", ["RFE3", "SDA3", "GA3", "GA3_CV", "SDA10GA3_HAFF", "ANOVA3", "MRMR3", "LASSO3"])
def test_planted_features_are_found(name):
    assert chosen(name, *planted(rows=600, width=25, strength=1.3)) == [0, 1, 2]
