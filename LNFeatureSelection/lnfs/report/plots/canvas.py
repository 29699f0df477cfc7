"""A matplotlib figure that is laid out in points from its top left corner and grows downwards.

It has no Axes: their ticks and layout passes cost several times as much as all that is drawn here.
"""

import io
import logging
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.text import Text
from matplotlib.transforms import Affine2D
from PIL import Image

from lnfs.errors import InputError
from lnfs.files import PathLike, replacing, write_text
from lnfs.report.plots.lettering import families, one_line, text_width, wrap
from lnfs.report.plots.theme import Theme

Point = tuple[float, float]
JOURNAL_WIDTH, JOURNAL_DPI = 7.0, 300
MARGIN = 6.0
LABEL, SMALL, TITLE = 8.0, 7.0, 9.5

_STYLED = ("agg.", "figure.", "font.", "lines.", "patch.", "path.", "savefig.", "svg.", "text.")
_RC = {key: matplotlib.rcParamsDefault[key] for key in matplotlib.rcParamsDefault if key.startswith(_STYLED)}
_RC |= {"svg.fonttype": "none", "svg.hashsalt": "lnfs", "text.parse_math": False, "text.hinting": "none"}
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))


@dataclass(frozen=True)
class Pen:
    """How a line or a marker is drawn. A width of 0 draws markers alone."""

    color: str
    width: float = 0.6
    dashes: Any = "-"
    marker: str = ""
    size: float = 4
    fill: str = ""


@contextmanager
def _own_style() -> Iterator[None]:
    """Set the user's matplotlibrc aside, and keep quiet about characters that no installed font has."""
    log = logging.getLogger("matplotlib.font_manager")
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        with matplotlib.rc_context(_RC), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
            yield
    finally:
        log.setLevel(level)


class Canvas:
    """A plot ``width`` inches wide. ``y`` is where the next block goes, and in the end the height."""

    def __init__(self, width: float, theme: Theme) -> None:
        self.theme = theme
        self.right = width * 72 - MARGIN
        self.y = MARGIN
        self._artists: list[tuple[type, tuple[Any, ...], dict[str, Any]]] = []
        self._figure: Figure | None = None

    def lines(self, pen: Pen, lines: Iterable[Sequence[Point]]) -> None:
        """Draw separate lines, or markers at their points, as one artist."""
        points = [point for line in lines for point in (*line, (np.nan, np.nan))]
        style = {"color": pen.color, "lw": pen.width, "ls": pen.dashes if pen.width else "", "solid_capstyle": "butt"}
        marker = {"marker": pen.marker, "ms": pen.size, "mfc": pen.fill or pen.color, "mew": 0.7}
        if points:
            self._artists.append((Line2D, tuple(zip(*points, strict=True)), style | marker))

    def area(self, pen: Pen, outline: Sequence[Point], opacity: float = 1) -> None:
        """Fill a polygon."""
        style = {"fc": pen.fill or pen.color, "ec": pen.color, "lw": pen.width, "alpha": opacity}
        self._artists.append((Polygon, (outline,), style))

    def text(self, x: float, y: float, text: str, size: float = LABEL, ha: str = "left", **style: Any) -> None:
        """Write one line, centred on ``y``. ``style`` takes matplotlib's text properties."""
        text = one_line(text)
        placed = {"size": size, "ha": ha, "va": "center_baseline", "rotation_mode": "anchor"}
        font = {"color": self.theme.ink, "family": [*families(text), "sans-serif"]}
        self._artists.append((Text, (x, y, text), placed | font | style))

    def paragraph(self, text: str, size: float = SMALL, color: str = "", bold: bool = False) -> None:
        """Add text across the whole width."""
        style = {"color": color or self.theme.ink, "weight": "bold" if bold else "normal"}
        for line in wrap(text, size, self.right - MARGIN, bold):
            self.text(MARGIN, self.y + 0.65 * size, line, size, **style)
            self.y += 1.35 * size

    def heading(self, title: str, subtitle: str, synthetic: bool) -> None:
        """Add the title, and the warning that every plot of synthetic data carries."""
        self.paragraph(title, TITLE, bold=True)
        self.paragraph(subtitle, SMALL, self.theme.muted)
        if synthetic:
            self.paragraph("Synthetic data: no real patients", SMALL, self.theme.orange, bold=True)
        self.y += 5

    def legend(self, entries: Iterable[tuple[Pen, str]]) -> None:
        """Add a key that flows from line to line. A pen with a fill and no marker stands for a box."""
        x, y = MARGIN, self.y + 6
        for pen, text in entries:
            label, *more = wrap(text, SMALL, self.right - MARGIN - 28)
            width = 22 + text_width(label := label + "…" * bool(more), SMALL)
            if x + width > self.right:
                x, y = MARGIN, y + 11
            if pen.fill and not pen.marker:
                self.area(pen, [(x + 3, y - 3), (x + 15, y - 3), (x + 15, y + 3), (x + 3, y + 3)])
            else:
                self.lines(Pen(pen.color, pen.width, pen.dashes), [[(x, y), (x + 18, y)]])
                self.lines(Pen(pen.color, 0, "-", pen.marker, pen.size, pen.fill), [[(x + 9, y)]] if pen.marker else [])
            self.text(x + 22, y, label, SMALL)
            x += width + 11
        self.y = y + 9

    def _built(self) -> Figure:
        if self._figure is None:
            height = round(self.y + MARGIN)
            self._figure = Figure(((self.right + MARGIN) / 72, height / 72), facecolor=self.theme.paper)
            points = Affine2D().translate(0, -height).scale(1 / 72, -1 / 72) + self._figure.dpi_scale_trans
            for kind, where, style in self._artists:
                self._figure.add_artist(kind(*where, transform=points, zorder=1, **style))
        return self._figure

    @cached_property
    def svg(self) -> str:
        """The plot as SVG, with its text as text."""
        text = io.StringIO()
        with _own_style():
            self._built().savefig(text, format="svg", metadata=_NO_METADATA)
        return text.getvalue()

    def save(self, path: PathLike, dpi: float = JOURNAL_DPI) -> Path:
        """Write a ``.png`` or ``.svg`` file. Nothing can be added to the canvas afterwards."""
        path = Path(path)
        if path.suffix.lower() == ".svg":
            write_text(path, [self.svg])
        elif path.suffix.lower() == ".png":
            with _own_style():
                self._built().set_dpi(dpi)
                pixels, size = FigureCanvasAgg(self._built()).print_to_buffer()
            with replacing(path) as temporary:
                Image.frombytes("RGBA", size, pixels).convert("RGB").save(temporary, dpi=(dpi, dpi), compress_level=2)
        else:
            raise InputError(f"{path}: a plot is saved as .png or .svg.")
        return path
