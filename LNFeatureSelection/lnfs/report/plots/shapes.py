"""What a plot is made of. Coordinates are in points from its top left corner."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

Point = tuple[float, float]
Align = Literal["left", "center", "right"]

# A marker is a regular polygon: its corners, the angle of the first, and its radius for a size of 1.
_MARKERS = {"circle": (16, 0, 0.5), "diamond": (4, 0, 0.7), "square": (4, 45, 0.65), "triangle": (3, -90, 0.7)}
MARKERS = tuple(_MARKERS)


@dataclass(frozen=True)
class Pen:
    """How a line or a marker is drawn. A width of 0 draws markers alone."""

    color: str
    width: float = 0.6
    dashes: tuple[float, ...] = ()
    marker: str = ""
    size: float = 4
    fill: str = ""

    def marker_at(self, point: Point) -> list[Point]:
        """The outline of the marker."""
        corners, start, radius = _MARKERS[self.marker]
        angles = (math.radians(start + 360 * corner / corners) for corner in range(corners))
        reach = radius * self.size
        return [(point[0] + reach * math.cos(angle), point[1] + reach * math.sin(angle)) for angle in angles]


class Strokes(NamedTuple):
    """Separate lines or, if the pen has a fill, polygons."""

    pen: Pen
    lines: Sequence[Sequence[Point]]


class Label(NamedTuple):
    """One line of text. (x, y) is at half the height of its capitals, and it is turned anticlockwise about there."""

    x: float
    y: float
    text: str
    size: float
    align: Align
    color: str
    bold: bool
    angle: float

    @property
    def drop(self) -> float:
        """How far the baseline lies below (x, y)."""
        return 0.35 * self.size


class Picture(NamedTuple):
    """Shapes from back to front."""

    title: str
    width: float
    height: float
    paper: str
    shapes: Sequence[Strokes | Label]
