"""A picture as pixels, by matplotlib's renderer. A Figure with Axes around it would take several times as long."""

import logging
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgb
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from PIL import Image

from lnfs.report.plots.lettering import families, text_width
from lnfs.report.plots.shapes import Label, Pen, Picture, Strokes

_RC: Any = {
    key: matplotlib.rcParamsDefault[key]
    for key in matplotlib.rcParamsDefault
    if key.startswith(("font.", "path.", "text."))
}
_RC["text.hinting"] = "none"
_SHIFTS = {"left": 0, "center": 0.5, "right": 1}


@contextmanager
def _own_style() -> Iterator[None]:
    """Set the user's matplotlibrc aside, and keep quiet about characters and weights that no installed font has."""
    log = logging.getLogger("matplotlib.font_manager")
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        with matplotlib.rc_context(_RC), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
            yield
    finally:
        log.setLevel(level)


def _strokes(renderer: RendererAgg, strokes: Strokes, scale: float) -> None:
    pen, context = strokes.pen, renderer.new_gc()
    context.set_foreground(pen.color)
    context.set_linewidth(pen.width)
    context.set_dashes(0, list(pen.dashes) or None)
    context.set_snap(False)
    paths = (Path([*line, line[0]], closed=True) if pen.fill else Path(line) for line in strokes.lines)
    upwards = Affine2D().scale(scale, -scale).translate(0, renderer.height)
    renderer.draw_path(context, Path.make_compound_path(*paths), upwards, to_rgb(pen.fill) if pen.fill else None)


def _label(renderer: RendererAgg, label: Label, scale: float) -> None:
    context = renderer.new_gc()
    context.set_foreground(label.color)
    font = FontProperties(family=families(label.text), size=label.size, weight="bold" if label.bold else "normal")
    back = _SHIFTS[label.align] * text_width(label.text, label.size, label.bold)
    cos, sin = math.cos(math.radians(label.angle)), math.sin(math.radians(label.angle))
    x, y = label.x - back * cos + label.drop * sin, label.y + back * sin + label.drop * cos
    renderer.draw_text(context, x * scale, y * scale, label.text, font, label.angle)


def to_image(picture: Picture, dpi: float) -> Image.Image:
    """An RGB image."""
    scale = dpi / 72
    size = round(picture.width * scale), round(picture.height * scale)
    right, bottom = picture.width + 1, picture.height + 1
    paper = Strokes(Pen(picture.paper, fill=picture.paper), [[(-1, -1), (right, -1), (right, bottom), (-1, bottom)]])
    with _own_style():
        renderer = RendererAgg(*size, dpi)
        for shape in (paper, *picture.shapes):
            if isinstance(shape, Label):
                _label(renderer, shape, scale)
            else:
                _strokes(renderer, shape, scale)
    return Image.frombytes("RGB", size, renderer.buffer_rgba(), "raw", "RGBX")
