"""ROC curves of the held-out scores."""

from lnfs.report.plots.axis import Axis
from lnfs.report.plots.canvas import MARGIN, SMALL, Canvas
from lnfs.report.plots.lettering import shorten
from lnfs.report.plots.references import references
from lnfs.report.plots.shapes import Pen
from lnfs.report.plots.theme import LIGHT
from lnfs.runs.folder import Run

_WIDTH = 3.4
_TICKS = {fifth / 5: f"{fifth / 5:.1f}" for fifth in range(6)}


def draw_roc(run: Run, target: str) -> Canvas:
    """The best selector and the best small one, with the baselines."""
    canvas = Canvas(_WIDTH, LIGHT)
    canvas.heading("Held-out ROC", "Mean over the repeats", run.synthetic)
    left, top = MARGIN + 34, canvas.y
    right = canvas.right - 6
    bottom = top + right - left
    up = Axis(0, 1, bottom, top, left, right, upright=True)
    along = Axis(0, 1, left, right, bottom, top, upright=False)
    up.draw(canvas, _TICKS, "Sensitivity")
    along.draw(canvas, _TICKS, "1 − specificity")

    *baselines, chance = references(run, target, LIGHT)
    canvas.lines(chance.pen, [[(left, bottom), (right, top)]])
    names = dict.fromkeys((run.best(target), run.shortlist(target)))
    pens = (Pen(LIGHT.blue, 1.6), Pen(LIGHT.orange, 1.2, (3.5, 1.2)))
    curves = {name: (pen, shorten(name, SMALL, 140)) for name, pen in zip(names, pens, strict=False)}
    curves |= {line.name: (line.pen, line.label.partition(" over ")[0]) for line in baselines}
    auc = {row["selector"]: row["auc"] for table in ("summary", "baselines") for row in run.table(table, target)}
    for name, (pen, _) in reversed(curves.items()):
        rows = run.table("roc", target, name)
        points = [up.point(row["sensitivity"], along.at(row["false_positive_rate"])) for row in rows]
        canvas.lines(pen, [[(left, bottom), *points]])
    canvas.legend((pen, f"{label} (AUC {auc[name]:.2f})") for name, (pen, label) in curves.items())
    return canvas
