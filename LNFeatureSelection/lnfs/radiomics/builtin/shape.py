"""The shape of a node and of one section through it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lnfs.radiomics.builtin.cubes import piece
from lnfs.radiomics.builtin.diameters import diameter, surface_points


def padded(array: NDArray) -> NDArray:
    """The array within a border of zeros."""
    result = np.zeros([length + 2 for length in array.shape], array.dtype)
    result[(slice(1, -1),) * array.ndim] = array
    return result


def _patterns(mask: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """For each cell of two voxels a side, flattened, a bit for each of its corners that is in the mask."""
    patterns = mask.ravel().view(np.uint8)
    for step, stride in enumerate(mask.strides[::-1]):
        patterns = patterns[:-stride] + patterns[stride:] * np.uint8(2**2**step)
    return patterns


def _axis_lengths(mask: NDArray[np.bool_], spacing: NDArray[np.float64]) -> NDArray[np.float64]:
    """The axes of the ellipsoid with the mask's second moments, shortest first."""
    points = np.array(np.unravel_index(np.flatnonzero(mask), mask.shape), float)
    points -= points.mean(axis=1, keepdims=True)
    moments = points @ points.T * np.outer(spacing, spacing) / points.shape[1]
    return 4 * np.sqrt(np.maximum(np.linalg.eigvalsh(moments), 0))


def _area_and_volume(mask: NDArray[np.bool_], spacing: NDArray[np.float64]) -> tuple[float, float]:
    patterns = _patterns(mask)
    cells = np.flatnonzero((patterns != 0) & (patterns != 255))
    patterns = patterns[cells].astype(np.intp)
    counts = np.bincount(patterns)
    found = np.flatnonzero(counts)
    normals, volumes = map(np.array, zip(*map(piece, found.tolist()), strict=True))
    area = counts[found] @ np.linalg.norm(normals * (spacing.prod() / spacing), axis=2).sum(axis=1)
    # Each triangle spans a pyramid with the origin: the one with its cell's corner, and a third of normal · corner.
    corners = np.array([np.bincount(patterns, along)[found] for along in np.unravel_index(cells, mask.shape)])
    volume = counts[found] @ volumes + np.vdot(normals.sum(axis=1), corners.T) / 3
    return area, volume * spacing.prod()


def solid_features(mask: NDArray[np.bool_], spacing: Sequence[float]) -> dict[str, float]:
    """The 3D shape features."""
    mask, size = padded(mask), np.array(spacing)
    area, volume = _area_and_volume(mask, size)
    least, minor, major = _axis_lengths(mask, size)
    sphericity = np.cbrt(36 * np.pi * volume**2) / area
    grid = surface_points(mask)
    points = grid * (size[:, None] / 2)
    return {
        "Compactness1": volume / np.sqrt(np.pi * area**3),
        "Compactness2": sphericity**3,
        "Elongation": minor / major,
        "Flatness": least / major,
        "LeastAxisLength": least,
        "MajorAxisLength": major,
        "Maximum2DDiameterColumn": diameter(points[::2], grid[1]),
        "Maximum2DDiameterRow": diameter(points[:2], grid[2]),
        "Maximum2DDiameterSlice": diameter(points[1:], grid[0]),
        "Maximum3DDiameter": diameter(points, np.zeros_like(grid[0])),
        "MeshVolume": volume,
        "MinorAxisLength": minor,
        "SphericalDisproportion": 1 / sphericity,
        "Sphericity": sphericity,
        "SurfaceArea": area,
        "SurfaceVolumeRatio": area / volume,
        "VoxelVolume": np.count_nonzero(mask) * size.prod(),
    }


def section_features(mask: NDArray[np.bool_], spacing: Sequence[float]) -> dict[str, float]:
    """The 2D shape features, by marching squares. Pixels that touch only at a corner stay apart."""
    mask, size = padded(mask), np.array(spacing)
    counts = np.bincount(_patterns(mask), minlength=16)
    corners_in = counts[[0b0001, 0b0010, 0b0100, 0b1000]].sum() + 2 * counts[[0b0110, 0b1001]].sum()
    corners_out = counts[[0b1110, 0b1101, 0b1011, 0b0111]].sum()
    sides = counts[[0b0101, 0b0011]] + counts[[0b1010, 0b1100]]
    perimeter = (corners_in + corners_out) * np.hypot(*size) / 2 + sides @ size
    area = (corners_in / 8 + sides.sum() / 2 + corners_out * 7 / 8 + counts[0b1111]) * size.prod()
    minor, major = _axis_lengths(mask, size)
    sphericity = 2 * np.sqrt(np.pi * area) / perimeter
    grid = surface_points(mask)
    return {
        "Elongation": minor / major,
        "MajorAxisLength": major,
        "MaximumDiameter": diameter(grid * (size[:, None] / 2), np.zeros_like(grid[0])),
        "MeshSurface": area,
        "MinorAxisLength": minor,
        "Perimeter": perimeter,
        "PerimeterSurfaceRatio": perimeter / area,
        "PixelSurface": np.count_nonzero(mask) * size.prod(),
        "SphericalDisproportion": 1 / sphericity,
        "Sphericity": sphericity,
    }
