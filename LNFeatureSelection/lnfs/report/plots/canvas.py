"""A plot that is laid out in points from its top left corner, and grows downwards."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from lnfs.errors import InputError
from lnfs.files import PathLike, replacing, write_text
from lnfs.report.plots.lettering import one_line, shorten, text_width, wrap
from lnfs.report.plots.raster import to_image
from lnfs.report.plots.shapes import Align, Label, Pen, Picture, Point, Strokes
from lnfs.report.plots.svg import to_svg
from lnfs.report.plots.theme import Theme

JOURNAL_WIDTH, JOURNAL_DPI = 7.0, 300
MARGIN = 6.0
LABEL, SMALL, TITLE = 8.0, 7.0, 9.5


class Canvas:
    """A plot ``width`` inches wide. ``y`` is where the next block goes, and in the end the height."""

    def __init__(self, width: float, theme: Theme) -> None:
        if not 2.5 <= width <= 20:
            raise InputError(f"A plot's width must lie between 2.5 and 20 inches; got {width}.")
        self.theme = theme
        self.right = width * 72 - MARGIN
        self.y = MARGIN
        self._title = ""
        self._shapes: list[Strokes | Label] = []

    def lines(self, pen: Pen, lines: Iterable[Sequence[Point]]) -> None:
        """Draw separate lines, with the pen's marker at each point. A pen with a fill and no marker draws polygons."""
        lines = [line for line in lines if line]
        if lines and pen.width:
            self._shapes.append(Strokes(pen, lines))
        if lines and pen.marker:
            outlines = [pen.marker_at(point) for line in lines for point in line]
            self._shapes.append(Strokes(Pen(pen.color, 0.7, fill=pen.fill or pen.color), outlines))

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float = LABEL,
        align: Align = "left",
        *,
        color: str = "",
        bold: bool = False,
        angle: float = 0,
    ) -> None:
        """Write one line, centred on ``y``."""
        if text:
            self._shapes.append(Label(x, y, one_line(text), size, align, color or self.theme.ink, bold, angle))

    def paragraph(self, text: str, size: float = SMALL, color: str = "", bold: bool = False) -> None:
        """Add text across the whole width."""
        for line in wrap(text, size, self.right - MARGIN, bold):
            self.text(MARGIN, self.y + 0.65 * size, line, size, color=color, bold=bold)
            self.y += 1.35 * size

    def heading(self, title: str, subtitle: str, synthetic: bool) -> None:
        """Add the title, and the warning that every plot of synthetic data carries."""
        self._title = one_line(title)
        self.paragraph(title, TITLE, bold=True)
        self.paragraph(subtitle, SMALL, self.theme.muted)
        if synthetic:
            self.paragraph("Synthetic data: no real patients", SMALL, self.theme.orange, bold=True)
        self.y += 5

    def legend(self, entries: Iterable[tuple[Pen, str]]) -> None:
        """Add a key that flows from line to line."""
        x, y = MARGIN, self.y + 6
        for pen, text in entries:
            label = shorten(text, SMALL, self.right - MARGIN - 22)
            width = 22 + text_width(label, SMALL)
            if x + width > self.right:
                x, y = MARGIN, y + 11
            if pen.fill and not pen.marker:
                self.lines(pen, [[(x + 3, y - 3), (x + 15, y - 3), (x + 15, y + 3), (x + 3, y + 3)]])
            else:
                self.lines(replace(pen, marker=""), [[(x, y), (x + 18, y)]])
                self.lines(replace(pen, width=0), [[(x + 9, y)]])
            self.text(x + 22, y, label, SMALL)
            x += width + 11
        self.y = y + 9

    def _picture(self) -> Picture:
        return Picture(self._title, self.right + MARGIN, round(self.y + MARGIN), self.theme.paper, self._shapes)

    def svg(self) -> str:
        """The plot as SVG."""
        return to_svg(self._picture())

    def save(self, path: PathLike, dpi: float = JOURNAL_DPI) -> Path:
        """Write a ``.png`` or ``.svg`` file."""
        path = Path(path)
        if path.suffix.lower() == ".svg":
            write_text(path, [self.svg(), "\n"])
        elif path.suffix.lower() != ".png":
            raise InputError(f"{path}: a plot is saved as .png or .svg.")
        elif not 30 <= dpi <= 1200:
            raise InputError(f"dpi must lie between 30 and 1,200; got {dpi}.")
        else:
            with replacing(path) as temporary:
                to_image(self._picture(), dpi).save(temporary, dpi=(dpi, dpi), compress_type=zlib.Z_RLE)
        return path
