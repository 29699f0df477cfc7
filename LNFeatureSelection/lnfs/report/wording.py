"""Phrases that the plots and the page share."""

from unicodedata import bidirectional

from lnfs.report.aliases import Aliases
from lnfs.runs.folder import Row, Run
from lnfs.tables.words import counted


def score_column(run: Run) -> str:
    """The column of the score that the run ranks by."""
    return "bacc_heldout" if run.held_out else "bacc_apparent"


def _closed(name: str) -> str:
    """A mark after a name that is written right to left keeps the number that follows from joining it."""
    return name + "\N{LEFT-TO-RIGHT MARK}" * any(bidirectional(char) in ("R", "AL") for char in name)


def contrast(aliases: Aliases, target: str) -> str:
    """Which classes ``target`` tells apart, with their nodes and patients."""
    sides = (aliases.run.info["targets"][target][side] for side in ("positive", "negative"))
    return " against ".join(
        f"{' or '.join(_closed(aliases.of_class(name)) for name in side['classes'])} "
        f"({counted(side['nodes'], 'node')}, {counted(side['patients'], 'patient')})"
        for side in sides
    )


def has_stand_in(row: Row) -> bool:
    """Whether a row of the ``baselines`` table is the 10 mm rule on another measure than the short axis."""
    return "standing in" in row["description"]


def baseline_label(row: Row) -> str:
    """A short name for a row of the ``baselines`` table, with no column's name in it."""
    if has_stand_in(row):
        return "Minor axis over 10 mm"
    return str(row["description"]).partition(" (")[0].capitalize()


def resampling(run: Run, target: str) -> str:
    """How many folds and repeats a score of ``target`` rests on."""
    repeats = run.info["settings"]["repeats"]
    if run.held_out:
        return f"{run.info['targets'][target]['folds']} folds × {counted(repeats, 'repeat')}"
    return counted(repeats, "repetition")
