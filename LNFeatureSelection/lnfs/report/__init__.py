"""A run's plots and its ``report.html``. Importing this imports matplotlib."""

from lnfs.report.plots.boxplot import draw_boxplot
from lnfs.report.plots.distribution import draw_distribution
from lnfs.runs.folder import Run

__all__ = ["draw_boxplot", "draw_distribution", "write_report"]


def write_report(run: Run) -> None:
    """Write the plots into the run's folder."""
    for target in run.targets:
        canvas = draw_boxplot(run, target)
        for suffix in (".png", ".svg"):
            canvas.save(run.plot("boxplot", target, suffix))
