"""Phrases that the plots and the page share."""

from lnfs.runs.folder import Row, Run


def count(number: int, noun: str) -> str:
    """``1 node``, ``1,024 nodes``."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def score_column(run: Run) -> str:
    """The column of the score that the run ranks by."""
    return "bacc_heldout" if run.held_out else "bacc_apparent"


def sides(run: Run, target: str) -> tuple[str, ...]:
    """The positive and the negative classes of ``target``."""
    return tuple(" or ".join(run.info["targets"][target][side]["classes"]) for side in ("positive", "negative"))


def baseline_label(row: Row) -> str:
    """A short name for a row of the ``baselines`` table."""
    if row["selector"] == "SHORT_AXIS" and "standing in" in row["description"]:
        return "Minor axis over 10 mm"
    return str(row["description"]).partition(" (")[0].capitalize()


def resampling(run: Run, target: str) -> str:
    """How many folds and repeats a score of ``target`` rests on."""
    repeats = run.info["settings"]["repeats"]
    if run.held_out:
        return f"{run.info['targets'][target]['folds']} folds × {count(repeats, 'repeat')}"
    return count(repeats, "repetition")
