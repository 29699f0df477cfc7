"""Which items of CLEAR (58) and METRICS (30) a run gives evidence for. The topics are in our own words."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from lnfs.runs.folder import Run


class Topic(NamedTuple):
    """Item numbers of the two checklists, and where the evidence is if the run has what the topic ``needs``."""

    text: str
    clear: Iterable[int]
    metrics: Iterable[int]
    needs: str = "authors"
    evidence: str = ""


TOPICS = (
    Topic("Title, abstract, keywords, background and aims", range(1, 7), ()),
    Topic("Which guidelines the study followed", [7], [1]),
    Topic("Ethics, sample size, kind of study and a chart of its steps", [8, 9, 10, 12], ()),
    Topic("Who was eligible", [11], [2]),
    Topic("Where the data came from, how many centres, and earlier use", [13, 14], [4]),
    Topic("Splitting the data by patient", [15], [18], "held out", "Methods; folds.csv"),
    Topic("How the scans were acquired, and one series or several", [16], [5, 6, 23]),
    Topic("The reference standard, and how long after the scan it was set", [18], [3, 7]),
    Topic("Who segmented, and how", [19, 20], [8, 9, 10]),
    Topic("Image preparation: resampling, bins and filters", range(21, 25), [11], "extracted", "Methods"),
    Topic("Extraction software, features and settings", [25, 26, 28], [12, 13], "extracted", "Methods; run.json"),
    Topic("Number of features", [27], (), "any", "Cohort"),
    Topic("Missing values, unequal classes and scaling", [29, 30, 32], (), "any", "Cohort; Methods"),
    Topic("Robustness to another reader or scan", [31], [14, 17]),
    Topic("Reducing the number of features", [33], [15], "any", "Methods"),
    Topic("Whether the cohort is large enough for that many features", (), [16], "held out", "Apparent and held-out"),
    Topic("The classifier, its training and settings", [34, 35], (), "any", "Methods"),
    Topic("Confounders", [36], [19]),
    Topic("How the best model was picked", [37], (), "held out", "Verdict; Methods"),
    Topic("Testing on a separate internal or external set; cross-validation is neither", [38], [26, 27]),
    Topic("Measures of performance and their values", [39, 47], [20], "held out", "Ranked selectors; ROC"),
    Topic("Uncertainty", [40], [21], "held out", "Ranked selectors; Methods"),
    Topic("Calibration of the final model", (), [22]),
    Topic("Statistical comparison with simple models", [41], [25], "held out", "Baselines"),
    Topic("Comparison with size, a non-radiomic measure; no combined model", [17, 42, 48], [24], "size", "Baselines"),
    Topic("Explaining the final model's decisions", [43], ()),
    Topic("The patients' demographic and clinical characteristics", [44], ()),
    Topic("Flow of inclusions and exclusions, from the segmented nodes on", [45], (), "any", "Cohort"),
    Topic("Which features were selected, and how often", [46], (), "any", "Selected features"),
    Topic("Discussion: findings, earlier work, consequences and limits", range(49, 53), ()),
    Topic("Publishing images, feature values, settings, code, the model and a tool", range(53, 59), [28, 29, 30]),
)


def _ranges(numbers: Iterable[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)


def checklists(run: Run) -> dict[str, list[dict[str, str]]]:
    """The topics that the run gives evidence for (``given``), and those that are ``left`` to the authors."""
    sized = any(row["selector"] in ("VOLUME", "SHORT_AXIS") for row in run.table("baselines"))
    has = {"any": True, "held out": run.held_out, "extracted": run.info["extraction"], "size": sized and run.held_out}
    parts: dict[str, list[dict[str, str]]] = {"given": [], "left": []}
    for topic in TOPICS:
        row = topic._asdict() | {"clear": _ranges(topic.clear), "metrics": _ranges(topic.metrics)}
        parts["given" if has.get(topic.needs) else "left"].append(row)
    return parts
