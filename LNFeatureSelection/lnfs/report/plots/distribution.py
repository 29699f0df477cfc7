"""One feature's values by class."""

import numpy as np
from matplotlib.ticker import MaxNLocator

from lnfs.cohort.classes import NODE_CLASSES
from lnfs.errors import InputError
from lnfs.radiomics.names import readable_name
from lnfs.report.plots.axis import Axis, draw_box
from lnfs.report.plots.canvas import LABEL, MARGIN, SMALL, Canvas
from lnfs.report.plots.lettering import shorten, text_width
from lnfs.report.plots.shapes import Pen
from lnfs.report.plots.theme import DARK, LIGHT
from lnfs.tables.feature_table import FeatureTable
from lnfs.tables.words import counted

_ROW = 34.0


def _range(values: np.ndarray) -> tuple[float, float, dict[float, str]]:
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    pad = max(0.04 * (high - low), 1e-9 * abs(high)) if high > low else abs(high) / 10 or 1
    low, high = low - pad, high + pad
    ticks = [float(tick) for tick in MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high) if low <= tick <= high]
    digits = next((n for n in range(4, 12) if len({f"{tick:.{n}g}" for tick in ticks}) == len(ticks)), 12)
    shown = ticks if digits < 7 else ticks[:: max(len(ticks) - 1, 1)]
    return low, high, {tick: f"{tick:.{digits}g}".replace("e+0", "e").replace("-", "−") for tick in shown}


def draw_distribution(table: FeatureTable, feature: str, *, width: float = 4.0, dark: bool = False) -> Canvas:
    """A box and a dot for each node, in a row for each class, ``width`` inches wide."""
    if feature not in table.names:
        raise InputError(f"The table has no feature {feature!r}.")
    theme = DARK if dark else LIGHT
    values, classes = table.values[:, table.names.index(feature)], np.array(table.classes)
    known = np.isfinite(values) & (classes != "")
    present = set(table.classes) - {""}
    names = [name for name in NODE_CLASSES if name in present] + sorted(present - set(NODE_CLASSES))

    canvas = Canvas(width, theme)
    title = readable_name(feature)
    canvas.heading(title[:1].upper() + title[1:], feature if title != feature else "", table.synthetic)
    labels = [shorten(name, LABEL, 0.3 * canvas.right) for name in names]
    left = MARGIN + 8 + max(text_width(label, LABEL) for label in ("0,000 nodes", *labels))
    low, high, ticks = _range(values[known])
    top, overhang = canvas.y, max(text_width(label, SMALL) for label in ("0", *ticks.values())) / 2
    axis = Axis(low, high, left, canvas.right - overhang, top + _ROW * len(names), top, upright=False)
    axis.draw(canvas, ticks, "")
    jitter = np.random.default_rng(0)
    for index, (name, label) in enumerate(zip(names, labels, strict=True)):
        y, found = top + _ROW * (index + 0.5), values[known & (classes == name)].tolist()
        canvas.text(MARGIN, y - 5, label)
        canvas.text(MARGIN, y + 5, counted(len(found), "node"), SMALL, color=theme.muted)
        if found:
            draw_box(canvas, axis, Pen(theme.blue, 0.7, fill=theme.fill), found, y - 7, 4.5)
            dots = [axis.point(value, y + jitter.uniform(2, 12)) for value in found]
            canvas.lines(Pen(theme.blue, 0, marker="circle", size=1.3), [dots])
    missing = int(np.sum(~known & (classes != "")))
    lacking = f" No value for {counted(missing, 'node')}." * bool(missing)
    canvas.paragraph(f"Median, quartiles and a dot for each node.{lacking}", SMALL, theme.muted)
    return canvas
