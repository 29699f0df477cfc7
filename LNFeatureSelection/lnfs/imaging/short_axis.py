"""A node's short axis, as a radiologist measures it."""

import numpy as np
from numpy.typing import NDArray

from lnfs.imaging.grid import Grid

_CHORDS = 41
_STEPS = 200
_MAX_POINTS = 1000


def short_axis(parts: NDArray[np.integer], grid: Grid) -> float:
    """The widest extent, in mm, across the long axis of the largest axial section.

    ``parts`` numbers the node's connected parts from 1. A section is taken from one part, so no gap is measured.
    """
    slices = grid.axial_view(parts)
    plane = max(slices, key=lambda plane: np.bincount(plane[plane > 0]).max(initial=0))
    labels = plane[plane > 0]
    section = np.pad(plane == labels[np.bincount(labels)[labels].argmax()], 1)
    pixel = grid.spacing[grid.patient_axes()[1::-1]]
    outline = _outline(section) * pixel
    along = _long_axis(outline[:: 1 + len(outline) // _MAX_POINTS])
    across = np.array([-along[1], along[0]])
    lengths, widths = outline @ along, outline @ across
    lines = np.linspace(lengths.min(), lengths.max(), _CHORDS + 2)[1:-1]
    steps, step = np.linspace(widths.min() - pixel.max(), widths.max() + pixel.max(), _STEPS, retstep=True)
    depth = _interpolate(section, (lines[:, None, None] * along + steps[:, None] * across) / pixel) - 0.5
    depth = depth[(depth > 0).any(axis=1)]
    if not len(depth):
        return float(pixel.min())
    return float((_STEPS - 1 - _entry(depth) - _entry(depth[:, ::-1])).max() * step)


def _outline(section: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The points where each row and each column enters and leaves the section."""

    def ends(lines: NDArray[np.bool_]) -> NDArray[np.float64]:
        found = np.flatnonzero(lines.any(axis=1))
        first, last = lines[found].argmax(axis=1) - 0.5, lines.shape[1] - lines[found, ::-1].argmax(axis=1) - 0.5
        return np.column_stack([np.tile(found, 2), np.concatenate([first, last])])

    return np.vstack([ends(section), ends(section.T)[:, ::-1]])


def _long_axis(outline: NDArray[np.float64]) -> NDArray[np.float64]:
    """The direction of the longest diameter. Of equal ones, the first is taken, whatever the rounding."""
    points = outline[:, 0] + 1j * outline[:, 1]
    distances = np.abs(points[:, None] - points)
    first, second = np.argwhere(distances >= distances.max() * (1 - 1e-6))[0]
    return (outline[first] - outline[second]) / distances[first, second]


def _interpolate(section: NDArray[np.bool_], positions: NDArray[np.float64]) -> NDArray[np.float64]:
    """Bilinear values of a section with an empty border, at (row, column) positions."""
    clipped = np.clip(positions, 0, np.array(section.shape) - 1.000001)
    (row, column), (down, right) = np.moveaxis(clipped.astype(int), -1, 0), np.moveaxis(clipped % 1, -1, 0)
    upper, lower = (section[line, column] * (1 - right) + section[line, column + 1] * right for line in (row, row + 1))
    return upper * (1 - down) + lower * down


def _entry(depth: NDArray[np.float64]) -> NDArray[np.float64]:
    """The fractional step at which each line first turns positive."""
    lines, first = np.arange(len(depth)), (depth > 0).argmax(axis=1)
    return first - depth[lines, first] / (depth[lines, first] - depth[lines, first - 1])
