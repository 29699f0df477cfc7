"""What the plots of scores have in common: the heading, and the lines of the baselines and of chance."""

from typing import NamedTuple

from lnfs.report.aliases import Aliases
from lnfs.report.plots.canvas import Canvas
from lnfs.report.plots.shapes import Pen
from lnfs.report.plots.theme import Theme
from lnfs.report.wording import baseline_label, contrast, score_column
from lnfs.runs.folder import Run


class Reference(NamedTuple):
    """A score to compare with."""

    name: str
    label: str
    score: float
    pen: Pen


def references(run: Run, target: str, theme: Theme) -> list[Reference]:
    """All features, the size baselines that the run has, and chance."""
    pens = {
        "ALL": Pen(theme.green, 1.1, (7, 1.8, 1.1, 1.8)),
        "VOLUME": Pen(theme.muted, 0.6, (4, 2.5)),
        "SHORT_AXIS": Pen(theme.purple, 0.9, (0.9, 1.8)),
    }
    found = [
        Reference(row["selector"], baseline_label(row), row[score_column(run)], pens[row["selector"]])
        for row in run.table("baselines", target)
        if row["selector"] in pens
    ]
    return [*found, Reference("", "Chance", 0.5, Pen(theme.muted, 0.5))]


def key(lines: list[Reference]) -> list[tuple[Pen, str]]:
    """The legend's entries for ``lines``."""
    return [(line.pen, f"{line.label} ({line.score:.2f})") for line in lines]


def headed(aliases: Aliases, target: str, title: str, width: float, theme: Theme) -> Canvas:
    """A canvas whose heading names the target and counts its nodes."""
    canvas = Canvas(width, theme)
    canvas.heading(f"{title}: {aliases.of_class(target)}", contrast(aliases, target), aliases.run.synthetic)
    return canvas
