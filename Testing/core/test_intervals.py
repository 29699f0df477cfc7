"""Intervals with the patient as the unit."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from lnfs.evidence.intervals import PatientBootstrap, wilson
from lnfs.evidence.verdict import judge
from lnfs.selection.names import parse_selectors
from support.node_cohorts import Design, true_accuracies, validate


def _width(estimate):
    return estimate.high - estimate.low


def _patients(count, nodes=1, **options):
    """Every other patient is positive."""
    groups = np.repeat(np.arange(count), nodes)
    return PatientBootstrap(groups % 2 == 0, groups, 0, **options)


def _right(count, wrong):
    return (np.arange(count) >= wrong).astype(float)


@pytest.mark.parametrize(("hits", "trials"), [(0, 7), (12, 20), (95, 100), (30, 30)])
def test_wilsons_interval_is_scipys(hits, trials):
    expected = binomtest(hits, trials).proportion_ci(method="wilson")
    assert wilson(hits / trials, trials)[1:] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("wrong", [40, 130])
def test_a_fixed_classifier_on_one_node_a_patient_gets_the_binomial_interval(wrong):
    found = _patients(200, widening=1).accuracy(_right(200, wrong))
    assert found == pytest.approx(wilson(1 - wrong / 200, 200), abs=0.004)


def test_copies_of_a_patients_node_add_no_certainty():
    right = _right(30, 8)
    assert _patients(30, 9).accuracy(right.repeat(9)) == pytest.approx(_patients(30).accuracy(right))


def test_ten_times_the_patients_give_a_third_of_the_width():
    small, large = (_width(_patients(count).accuracy(_right(count, count // 5))) for count in (100, 1000))
    assert small / large == pytest.approx(10**0.5, rel=0.08)


def test_a_perfect_score_on_few_patients_is_not_certain():
    bootstrap, right = _patients(10, 9), np.ones(90)
    assert bootstrap.accuracy(right).low < 0.75
    assert bootstrap.difference(right, right).low < 0 < bootstrap.difference(right, right).high


def test_a_score_somewhat_below_chance_reaches_chance_and_one_far_below_does_not():
    assert _patients(100).accuracy(_right(100, 68)).high == 0.5
    assert _patients(100).accuracy(_right(100, 90)).high < 0.4


def test_repeats_that_disagree_leave_room_above():
    steady, wavering = (_patients(2000).accuracy(right) for right in (_right(2000, 400), np.full(2000, 0.8)))
    assert wavering.high > steady.high + 0.02


def test_a_difference_is_paired_and_changes_sign_with_its_order():
    bootstrap, better, worse = _patients(200), _right(200, 50), _right(200, 70)
    lead = bootstrap.difference(better, worse)
    assert bootstrap.accuracy(better).low < bootstrap.accuracy(worse).high
    assert 0 < lead.low < 0.1 < lead.high
    assert bootstrap.difference(worse, better) == pytest.approx((-lead.value, -lead.high, -lead.low))


def test_the_best_of_many_guessers_is_corrected_to_chance_and_a_lone_one_is_not_corrected():
    bootstrap, guesses = _patients(60), np.random.default_rng(0).integers(2, size=(30, 20, 60)).astype(float)
    assert guesses.mean(axis=2).max(axis=1).mean() > 0.6
    assert np.mean([bootstrap.best(rights)[1].value for rights in guesses]) == pytest.approx(0.5, abs=0.025)
    assert bootstrap.best(guesses[0, :1])[1] == pytest.approx(bootstrap.accuracy(guesses[0, 0]))


def test_beating_chance_is_a_one_sided_test():
    bootstrap = _patients(400, widening=1)
    for wrong in (170, 182, 190, 260):
        expected = binomtest(400 - wrong, 400, alternative="greater").pvalue < 0.05
        assert bootstrap.beats_chance(1 - wrong / 400, _right(400, wrong)) == expected


@given(st.integers(2, 16), st.integers(1, 4), st.integers(1, 3), st.integers(0, 10_000))
def test_any_cohort_gives_ordered_intervals_within_range(rows, nodes, repeats, seed):
    rng = np.random.default_rng(seed)
    y = rng.permutation(rows) < rng.integers(1, rows)
    bootstrap = PatientBootstrap(y, np.arange(rows) // nodes, seed)
    rights = rng.binomial(repeats, rng.choice([0, 0.5, 1], (2, 1)), (2, rows)) / repeats
    for value, low, high in (bootstrap.accuracy(rights[0]), bootstrap.best(rights)[1]):
        assert 0 <= low <= value <= high <= 1
        assert low < high
    value, low, high = bootstrap.difference(*rights)
    assert -1 <= low <= value <= high <= 1


@pytest.mark.parametrize(("shift", "fewest", "most"), [(0, 0, 0.1), (1.57, 0.8, 1)])
def test_synthetic_cohorts_are_covered_and_judged_rightly(shift, fewest, most):
    rng, design, chains = np.random.default_rng(0), Design(shift=shift), parse_selectors("STABLE10")
    fresh, runs = design.new_patients(rng), []
    for seed in range(50):
        problem = design.draw(rng)
        findings = validate(problem, chains, 2, seed)
        found, truth = findings.measures("STABLE10"), true_accuracies(problem, chains, *fresh)[0]
        low, high = found["bacc_low"], found["bacc_high"]
        runs.append((low <= truth <= high, high - low, judge(findings, ["STABLE10"]).signal))
    coverage, width, claimed = np.mean(runs, axis=0)
    assert coverage >= 0.9
    assert width < 0.3
    assert fewest <= claimed <= most
