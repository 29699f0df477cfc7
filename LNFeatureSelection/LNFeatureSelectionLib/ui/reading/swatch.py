"""A class's name and colour as the panel shows them."""

from functools import cache

import qt

from LNFeatureSelectionLib.reading.palette import Colour
from lnfs.cohort.classes import ECS


def class_title(name: str) -> str:
    """A class as a heading."""
    return "ECS" if name == ECS else name[:1].upper() + name[1:]


@cache
def swatch(colour: Colour) -> qt.QIcon:
    """A square of this colour, with a rim that shows in both themes."""
    pixmap = qt.QPixmap(24, 24)
    pixmap.fill(qt.QColor(120, 120, 120))
    painter = qt.QPainter(pixmap)
    painter.fillRect(2, 2, 20, 20, qt.QColor.fromRgbF(*colour))
    painter.end()
    icon = qt.QIcon(pixmap)
    icon.addPixmap(pixmap, qt.QIcon.Selected)  # or the chosen row would tint it
    return icon
