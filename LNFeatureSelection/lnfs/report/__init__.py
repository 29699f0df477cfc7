"""A run's plots and its ``report.html``. Importing this imports matplotlib."""

from lnfs.report.plots.boxplot import draw_boxplot
from lnfs.report.plots.distribution import draw_distribution
from lnfs.report.writing import write_report

__all__ = ["draw_boxplot", "draw_distribution", "write_report"]
