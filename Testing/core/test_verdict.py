"""The verdict's sentences follow from the held-out predictions."""

import numpy as np
import pytest

from lnfs.evidence.findings import Findings
from lnfs.evidence.verdict import judge
from lnfs.runs.folder import Run
from lnfs.validation.outcome import Outcome
from lnfs.validation.problem import Problem
from lnfs.validation.settings import Validation


def verdict(rows=400, **selectors):
    """The verdict on selectors and baselines given as (share of rows classed right, number of features)."""
    y = np.arange(rows) % 2 == 0
    findings = Findings(Problem(np.arange(rows), np.eye(rows, 30), y, np.arange(rows), 1), Validation())
    for name, (accuracy, size) in selectors.items():
        scores = np.where((np.arange(rows) < accuracy * rows) == y, 1.0, -1.0)
        findings.outcomes[name] = Outcome(scores[None], np.ones(1), np.arange(30)[None, None] < size)
    return judge(findings, [name for name in selectors if name != "VOLUME"]).text


@pytest.mark.parametrize(
    ("selectors", "phrases"),
    [
        ({"A": (0.95, 10), "VOLUME": (0.7, 1)}, ["carry a signal", "features, is met", "A beats size alone"]),
        ({"A": (0.82, 10), "VOLUME": (0.82, 1)}, ["not beyond doubt", "No selector is shown to beat size"]),
        ({"A": (0.79, 10)}, ["not ruled out", "no measure of size"]),
        ({"A": (0.95, 25), "B": (0.65, 5)}, ["A has the highest", "is not met: the best such selector, B"]),
        ({"A": (0.7, 25), "VOLUME": (0.9, 1)}, ["was not tested", "beats every selector"]),
        ({"A": (0.562, 10)}, ["probably carry a signal", "is not met"]),
        ({"A": (0.52, 10), "B": (0.5, 10)}, ["No signal", "should not be trusted"]),
    ],
)
def test_the_verdict_says_what_the_scores_support(selectors, phrases):
    text = verdict(**selectors)
    assert [phrase for phrase in phrases if phrase not in text] == []


def test_the_features_shown_first_are_those_of_the_most_stable_good_selector(tmp_path):
    columns = ("selector", "n_features", "bacc_heldout", "stability")
    rows = [
        ("SDA51", 51, 0.9, 0.99),
        ("RND10", 10, 0.86, 0),
        ("GA10", 10, 0.85, 0.1),
        ("SDA10", 10, 0.84, 0.6),
        ("ANOVA10", 10, 0.8, 0.9),
    ]
    summary = [dict(zip(columns, row, strict=True), target="ecs") for row in rows]
    info = {"state": "finished", "settings": {"protocol": "grouped"}, "targets": {"ecs": {}}}
    assert Run(tmp_path, info, {"summary": summary}).shortlist("ecs") == "SDA10"
