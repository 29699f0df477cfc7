"""Marching cubes: the piece of surface within a cell of 2 × 2 × 2 voxels, built from the cell's geometry.

The surface crosses the midpoint of every edge that joins a voxel of the node to one outside it. Coordinates are
doubled, so that midpoints are whole numbers. Marching cubes leaves two choices open, and both are settled so that
areas and volumes equal those measured with pyradiomics.
"""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise, product
from math import gcd

import numpy as np
from numpy.typing import NDArray

Point = tuple[int, ...]
Triangle = tuple[Point, Point, Point]

_CORNERS: list[Point] = list(product((0, 1), repeat=3))
_DECIDING_CORNER = (1, 1, 0)
_MOST_TRIANGLES = 5


def _faces() -> Iterator[list[Point]]:
    """The four corners of each face, anticlockwise as seen from outside."""
    for axis, side in product(range(3), (0, 1)):
        ring = [(side, 0, 0), (side, 1, 0), (side, 1, 1), (side, 0, 1)][:: 1 if side else -1]
        yield [corner[-axis:] + corner[:-axis] for corner in ring]


def _outlines(inside: set[Point]) -> Iterator[tuple[Point, ...]]:
    """The closed paths in which the surface meets the cell's faces."""
    # First choice: where a face is a chequerboard, the voxels like the deciding corner stay joined across it.
    turn = -1 if _DECIDING_CORNER in inside else 1
    following = {}
    for ring in _faces():
        crossed = [(a, b) for a, b in pairwise([*ring, ring[0]]) if (a in inside) != (b in inside)]
        midpoints = [tuple(map(sum, zip(a, b, strict=True))) for a, b in crossed]
        for place, (_, entered) in enumerate(crossed):
            if entered in inside:
                following[midpoints[place]] = midpoints[(place + turn) % len(crossed)]
    while following:
        path = [min(following)]
        while (point := following.pop(path[-1])) != path[0]:
            path.append(point)
        yield tuple(path)


def _normal(triangle: Triangle) -> Point:
    a, b, c = triangle
    u, v = [b[i] - a[i] for i in range(3)], [c[i] - a[i] for i in range(3)]
    return tuple(u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2] for i in range(3))


def _facets(fan: list[Triangle]) -> int:
    return len({tuple(part // gcd(*normal) for part in normal) for normal in map(_normal, fan)})


def _share_a_face(a: Point, b: Point) -> bool:
    return any(p == q != 1 for p, q in zip(a, b, strict=True))


@cache
def _fill(path: tuple[Point, ...]) -> list[Triangle]:
    """Second choice: a fan of triangles through the cell's interior, with the fewest flat facets."""
    turned = [path[start:] + path[:start] for start in range(len(path))]
    fans = [
        [(hub, a, b) for a, b in pairwise(rim)]
        for hub, *rim in turned
        if not any(_share_a_face(hub, point) for point in rim[1:-1])
    ]
    if len(path) == 7:  # this path is its own mirror image, and is fanned from its one point on the mirror
        return min(fans, key=lambda fan: sum(np.subtract(fan[0][0], path).ravel() ** 2))
    return min(fans, key=_facets)


@cache
def piece(pattern: int) -> tuple[NDArray[np.float64], float]:
    """For a cell of unit voxels whose corner i is in the node if bit i is set: its triangles and their volume.

    Each triangle is its outward normal, as long as its area; the array has shape (5, 3) and is padded with zeros.
    The volume is the signed one between the triangles and the cell's first corner.
    """
    inside = {corner for bit, corner in enumerate(_CORNERS) if pattern >> bit & 1}
    normals, volume = np.zeros((_MOST_TRIANGLES, 3)), 0.0
    for row, triangle in enumerate(triangle for path in _outlines(inside) for triangle in _fill(path)):
        normals[row] = _normal(triangle)
        volume += normals[row] @ triangle[0]
    return normals / 8, volume / 48
