"""Stacking DICOM's planes into a grid."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lnfs.imaging.grid import Grid

TOLERANCE = 0.05
"""The share of a voxel by which a plane may miss its place. Positions are stored as rounded text."""


def plane_grid(position: Sequence[float], orientation: Sequence[float], pixel: Sequence[float]) -> Grid:
    """The grid of a plane, with a step of 1 mm along its normal. DICOM gives ``pixel`` as (row, column) spacing."""
    axes = np.array(orientation, float).reshape(2, 3)
    direction = np.array([*axes, np.cross(*axes)]).T
    spacing = np.array([pixel[1], pixel[0], 1], float)
    if not (np.allclose(direction.T @ direction, np.eye(3), atol=1e-2) and (spacing > 0).all()):
        raise ValueError("impossible orientation or pixel spacing")
    return Grid(np.array(position, float), spacing, direction / np.linalg.norm(direction, axis=0))


def on_grid(indices: NDArray[np.float64]) -> bool:
    """Whether fractional indices are whole numbers, within `TOLERANCE`."""
    return bool((np.abs(indices - np.rint(indices)) <= TOLERANCE).all())


def with_step(grid: Grid, step: float) -> Grid:
    """``grid`` with ``step`` mm between its planes."""
    return Grid(grid.origin, np.array([*grid.spacing[:2], step]), grid.direction)
