"""Selector names, and what every selector promises."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from lnfs import InputError, make_selector
from lnfs.selection.names import FURTHER_SELECTORS, PRESETS, parse_selector, parse_selectors
from support.cohorts import planted

EVERY = [*PRESETS["paper"], *FURTHER_SELECTORS, "GA4_CV", "RND4_BEST9", "RFE4_HAFFCORR"]


@pytest.mark.parametrize(
    ("typed", "reported"),
    [
        ("SDA50GA10_HAFF_BACC", "SDA50GA10_HAFF"),
        (" sda50ga10_nohaff_bacc ", "SDA50GA10"),
        ("rfecv_haffcorr", "RFECV_HAFFCORR"),
        ("hcfr.3030", "HCFR0.303"),
        ("ga10_haff_cv", "GA10_CV_HAFF"),
        ("RND010_best20", "RND10_BEST20"),
        ("anova50rfe20ga5", "ANOVA50RFE20GA5"),
    ],
)
def test_names_are_reported_in_one_form(typed, reported):
    assert parse_selector(typed).name == reported


@pytest.mark.parametrize("name", ["", "SDA", "GA0", "PCA10", "HCFR2", "_HAFF", "RFE5_HAFF_HAFFCORR", "GA" + "9" * 5000])
def test_bad_names_are_refused(name):
    with pytest.raises(InputError):
        parse_selector(name)


pieces = ["SDA", "GA", "RFE", "CV", "RND", "HCFR", "ALL", "_", "BEST", "HAFF", "CORR", "BACC", ".", "0", "1", "25", "²"]


@given(st.lists(st.sampled_from(pieces) | st.text(max_size=2), max_size=7).map("".join))
def test_any_text_is_refused_or_names_a_selector_that_reads_back(text):
    try:
        chain = parse_selector(text)
    except InputError:
        return
    assert parse_selector(chain.name) == chain


def test_the_paper_line_up_has_22_entries_and_repeats_count_once():
    assert len(parse_selectors("paper")) == len(parse_selectors("Paper, sda10; ALL")) == 22


def test_a_selector_passes_scikit_learns_checks():
    check_estimator(make_selector("SDA3GA2_HAFF", 0, generations=2), on_skip=None)


def test_a_selector_works_in_a_pipeline():
    pipeline = make_pipeline(make_selector("SDA10GA3", 0), LinearDiscriminantAnalysis())
    values, y = planted(strength=2)
    assert cross_val_score(pipeline, values, np.where(y, "yes", "no")).mean() > 0.85


@pytest.mark.parametrize("name", EVERY)
def test_awkward_tables_give_a_repeatable_selection_of_usable_features(name):
    values, y = planted(rows=24, width=70)
    values[:, 3], values[:, 4], values[:, 5], values[::5, 6] = 7, np.nan, values[:, 0], np.nan
    first, second = (make_selector(name, 1, generations=3).fit(values, y, np.arange(24) // 2) for _ in range(2))
    assert np.array_equal(first.get_support(), second.get_support())
    assert not first.get_support()[[3, 4]].any()
    assert 1 <= first.get_support().sum() <= (parse_selector(name).size or 68)


@pytest.mark.parametrize("name", ["RND10", "RFE10", "SDA10", "GA10", "SDA50GA10", "ANOVA10", "MRMR10", "LASSO10"])
def test_a_size_above_the_usable_features_keeps_them_all(name):
    assert make_selector(name).fit(*planted(width=6)).get_support().all()
