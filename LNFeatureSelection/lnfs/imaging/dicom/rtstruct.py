"""RTSTRUCT: a voxel belongs to a region if its centre lies within an odd number of the slice's contours."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from pydicom.dataset import Dataset

from lnfs.imaging.grid import Grid, check_size
from lnfs.imaging.segments import Problem, Segment

_OFF_SLICE = 0.2  # of a slice step; planning systems round positions to 0.1 mm

_OPEN = Problem("no closed contours", "It is a point or a line.")
_BETWEEN = Problem("contours off the slices", "Its contours lie between or across the slices. Is it from this series?")
_SKIPPING = Problem(
    "contours skip slices",
    "No two contours are on neighbouring slices. Interpolate them, or use the series that they were drawn on.",
)


def read_rtstruct(dataset: Dataset, declared: list[Segment], grid: Grid) -> list[Segment]:
    """The ``declared`` regions, filled in on ``grid``."""
    contours = {int(item.ReferencedROINumber): item.get("ContourSequence") or [] for item in dataset.ROIContourSequence}
    return [_fill_region(segment, contours.get(segment.value, []), grid) for segment in declared]


def _fill_region(segment: Segment, contours: list[Dataset], grid: Grid) -> Segment:
    closed = [item for item in contours if item.ContourGeometricType in ("CLOSED_PLANAR", "CLOSEDPLANAR_XOR")]
    if not closed:
        return replace(segment, problem=_OPEN if contours else None)
    if any(len(item.ContourData) != 3 * item.NumberOfContourPoints for item in closed):
        raise ValueError("a contour has lost points")
    polygons = [grid.indices(np.array(item.ContourData, float).reshape(-1, 3)) for item in closed]
    misses = np.max([np.abs(polygon - np.rint(polygon[0])).max(axis=0) for polygon in polygons], axis=0)
    normal = int(misses.argmin())
    if misses[normal] > _OFF_SLICE:
        return replace(segment, problem=_BETWEEN)
    levels = np.unique([np.rint(polygon[0, normal]) for polygon in polygons])
    if len(levels) > 2 and np.diff(levels).min() > 1:
        return replace(segment, problem=_SKIPPING)
    points = np.vstack(polygons)
    start = np.floor(points.min(axis=0))
    size = [int(length) for length in np.ceil(points.max(axis=0)) - start + 1]
    check_size(size, f"Region {segment}, on the image's grid")
    inside = np.zeros(size, bool)
    slices = np.moveaxis(inside, normal, 0)
    for polygon in polygons:
        local = polygon - start
        slices[round(local[0, normal])] ^= _fill_polygon(np.delete(local, normal, axis=1), slices.shape[1:])
    return replace(segment, mask=grid.crop(inside.T, start))


def _fill_polygon(corners: NDArray[np.float64], shape: tuple[int, ...]) -> NDArray[np.bool_]:
    """The pixels whose centre has an odd number of edges before it in its row."""
    corners = corners.round(3)  # a corner drawn on a pixel centre stays there, however the image's origin is rounded
    (row, column), (next_row, next_column) = corners.T, np.roll(corners, -1, axis=0).T
    lines = np.arange(shape[0])[:, None]
    line, edge = np.nonzero((row <= lines) != (next_row <= lines))
    crossing = column[edge] + (line - row[edge]) / (next_row - row)[edge] * (next_column - column)[edge]
    flips = np.zeros((shape[0], shape[1] + 1), bool)
    np.logical_xor.at(flips, (line, np.ceil(crossing).astype(int)), True)
    return np.logical_xor.accumulate(flips, axis=1)[:, :-1]
