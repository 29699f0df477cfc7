"""Writing a finished run's plots and page."""

from lnfs.files import write_text
from lnfs.report.aliases import Aliases
from lnfs.report.page.render import render_page
from lnfs.report.plots.boxplot import draw_boxplot
from lnfs.report.plots.curve import draw_curve
from lnfs.report.plots.roc import draw_roc
from lnfs.runs.folder import Run


def write_report(run: Run) -> None:
    """Write each target's plots, as PNG and SVG, and ``report.html`` into the run's folder."""
    aliases = Aliases(run)
    figures = {}
    for target, info in run.info["targets"].items():
        plots = {"boxplot": draw_boxplot(run, target, aliases=aliases)}
        if run.table("curve", target):
            plots["curve"] = draw_curve(run, target, aliases)
        for kind, canvas in plots.items():
            for suffix in (".png", ".svg"):
                canvas.save(run.plot(kind, target, suffix))
        if run.held_out and not info["mirror_of"]:
            plots["roc"] = draw_roc(run, target)
        figures[target] = {kind: canvas.svg() for kind, canvas in plots.items()}
    write_text(run.report, [render_page(run, aliases, figures)])
