"""The longest distances between points of a node's surface."""

import numpy as np
from numpy.typing import NDArray

_FEW_POINTS = 400


def surface_points(padded: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The midpoints between a voxel of the node and one outside it, in half voxels, with shape (axes, points)."""
    flat, found = padded.ravel(), []
    for axis, stride in enumerate(padded.strides):
        points = 2 * np.array(np.unravel_index(np.flatnonzero(flat[stride:] != flat[:-stride]), padded.shape))
        points[axis] += 1
        found.append(points)
    return np.concatenate(found, axis=1)


def diameter(points: NDArray[np.float64], planes: NDArray[np.intp]) -> float:
    """The longest distance between two points, of shape (axes, points), that have the same number in ``planes``.

    Two points are no further apart than the sum of their distances from the centre. So once a long pair is known, only
    the few points far enough out to beat it need to be compared.
    """
    centred = points - (points.min(axis=1, keepdims=True) + points.max(axis=1, keepdims=True)) / 2
    radius = np.sqrt(np.einsum("ij,ij->j", centred, centred))
    widest = np.zeros(planes.max() + 1)
    np.maximum.at(widest, planes, radius)
    outermost = np.zeros(len(widest), np.intp)
    at_rim = np.flatnonzero(radius == widest[planes])
    outermost[planes[at_rim]] = at_rim
    across = centred - centred.take(outermost[planes], axis=1)
    longest = float(np.sqrt(np.einsum("ij,ij->j", across, across).max()))

    kept = np.flatnonzero(radius + widest[planes] > longest)
    if len(kept) <= _FEW_POINTS // 4:
        return max(longest, _longest(centred[:, kept], planes[kept, None] == planes[kept]))
    for plane in np.unique(planes[kept]):
        longest = max(longest, _longest(_corners(centred[:, kept[planes[kept] == plane]])))
    return longest


def _corners(points: NDArray[np.float64]) -> NDArray[np.float64]:
    if points.shape[1] <= _FEW_POINTS:
        return points
    from scipy.spatial import ConvexHull

    return points[:, ConvexHull(points.T, qhull_options="QJ").vertices]  # QJ copes with points that lie flat


def _longest(points: NDArray[np.float64], pairs: NDArray[np.bool_] | bool = True) -> float:
    squares = np.einsum("ij,ij->j", points, points)
    return float(np.sqrt((squares[:, None] + squares - 2 * points.T @ points).max(initial=0, where=pairs)))
