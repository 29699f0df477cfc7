"""Held-out accuracy against the number of features."""

import math
from itertools import cycle, groupby
from operator import itemgetter

from lnfs.report.aliases import Aliases
from lnfs.report.plots.axis import Axis, score_range
from lnfs.report.plots.canvas import JOURNAL_WIDTH, MARGIN, SMALL, Canvas
from lnfs.report.plots.references import headed, key, references
from lnfs.report.plots.shapes import MARKERS, Pen
from lnfs.report.plots.theme import LIGHT
from lnfs.report.wording import resampling
from lnfs.runs.folder import Run


def draw_curve(run: Run, target: str, aliases: Aliases) -> Canvas:
    """A line for each family of selectors in the run's ``curve`` table, with its 95% intervals."""
    rows, lines = run.table("curve", target), references(run, target, LIGHT)
    canvas = headed(aliases, target, "Held-out balanced accuracy by number of features", JOURNAL_WIDTH, LIGHT)
    low, high, ticks = score_range([*(row["bacc_low"] for row in rows), *(line.score for line in lines)])
    sizes = {math.log(row["size"]): str(row["size"]) for row in rows}
    left, top, bottom = MARGIN + 34, canvas.y, canvas.y + 185
    up = Axis(low, high, bottom, top, left, canvas.right, upright=True)
    along = Axis(min(sizes) - 0.15, max(sizes) + 0.15, left, canvas.right, bottom, top, upright=False)
    up.draw(canvas, ticks, "Balanced accuracy")
    along.draw(canvas, sizes, "Most features allowed (logarithmic scale)")
    for line in lines:
        canvas.lines(line.pen, [up.rule(line.score)])

    families = {family: list(points) for family, points in groupby(rows, itemgetter("family"))}
    looks = zip(cycle((LIGHT.blue, LIGHT.orange, LIGHT.ink)), cycle(MARKERS))
    legend = []
    for index, ((family, points), (color, marker)) in enumerate(zip(families.items(), looks, strict=False)):
        aside = (index - (len(families) - 1) / 2) * min(4, 20 / len(families))
        placed = [(along.at(math.log(row["size"])) + aside, row) for row in points]
        bars = [[up.point(row["bacc_low"], x), up.point(row["bacc_high"], x)] for x, row in placed]
        pen = Pen(color, 1.1, marker=marker, size=3.4)
        canvas.lines(Pen(color, 0.4), bars)
        canvas.lines(pen, [[up.point(row["bacc_heldout"], x) for x, row in placed]])
        legend.append((pen, family))
    canvas.legend([*legend, *key(lines)])
    canvas.paragraph(
        f"Means over {resampling(run, target)}. Bars are 95% intervals with the patient as the unit. The highest point "
        "is not corrected for being the highest, so it flatters that number of features.",
        SMALL,
        LIGHT.muted,
    )
    return canvas
