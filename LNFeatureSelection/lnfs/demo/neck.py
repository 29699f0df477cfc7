"""A synthetic contrast CT of the neck at the level of the larynx, drawn from ellipses. Lengths are in mm."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lnfs.imaging.grid import Grid

SHAPE = (32, 144, 144)
_SPACING = np.array([1.0, 1.0, 2.0])
GRID = Grid(-(np.array(SHAPE[::-1]) - 1) / 2 * _SPACING, _SPACING, np.eye(3))
X, Y, Z = ((GRID.origin[axis] + np.arange(SHAPE[2 - axis]) * _SPACING[axis]).astype(np.float32) for axis in range(3))

AIR, FAT, FLUID, SKIN, MUSCLE, DISC, CARTILAGE, MARROW, CORTEX = -1000, -100, 12, 25, 58, 85, 170, 205, 900

Volume = NDArray[np.float32]


def draw_neck(random: np.random.Generator) -> Volume:
    """One patient's anatomy in Hounsfield units, without nodes or noise."""
    neck = np.full(SHAPE, AIR, np.float32)
    height = Z / Z.max()

    def ellipse(value: Any, x: Any, y: Any, width: Any, depth: Any, turn: float = 0) -> None:
        """Paint a tube. Each argument but ``turn`` is a number or has one value for each slice."""
        reach = max(np.max(width), np.max(depth)) + 1
        columns = slice(*np.searchsorted(X, [np.min(x) - reach, np.max(x) + reach]))
        rows = slice(*np.searchsorted(Y, [np.min(y) - reach, np.max(y) + reach]))
        value, x, y, width, depth = (np.float32(each).reshape(-1, 1, 1) for each in (value, x, y, width, depth))
        across, down = X[columns] - x, Y[rows, None] - y
        cos, sin = math.cos(turn), math.sin(turn)
        radius = np.sqrt(((across * cos + down * sin) / width) ** 2 + ((down * cos - across * sin) / depth) ** 2)
        box = neck[:, rows, columns]
        box += (value - box) * np.clip((1 - radius) * np.minimum(width, depth) + 0.5, 0, 1)

    def pair(value: Any, x: Any, y: Any, width: Any, depth: Any, turn: float = 0) -> None:
        """Paint a tube and its mirror image, which is never quite the same."""
        for side in (1, -1):
            shift, size = random.normal(0, 0.5, 2), random.normal(1, 0.05)
            ellipse(value, side * x + shift[0], y + shift[1], size * width, size * depth, side * turn)

    girth = random.uniform(0, 4) - 1.5 * height
    for value, inset in ((SKIN, 0.0), (FAT, 2.0)):
        ellipse(value, 0, 5, 65 + girth - inset, 59 + girth - inset)
        ellipse(value, 0, -20, 42 + girth - inset, 41 + girth / 2 - inset)
    muscle = MUSCLE + random.normal(0, 3)
    for place in (
        (46 + 2 * height, -17 + 6 * height, 19, 7, 1.05),  # sternocleidomastoid
        (11, -47, 11, 3.5, 0.5),  # strap muscles
        (9, -7, 8, 3.5, 0.2),  # longus colli
        (27, 8, 7, 8, 0),  # scalenes
        (44, 26, 12, 6.5, -0.9),  # levator scapulae
        (12, 35, 10, 7, -0.3),  # multifidus and semispinalis
        (25, 39, 14, 4.5, -0.8),
        (17, 49.5, 16, 3.5, -0.35),  # splenius
        (27, 52, 21, 2.2, -0.5),  # trapezius
    ):
        pair(muscle, *place)

    blood = random.normal(215, 20)
    ellipse(muscle - 8, 0, -28, 19, 17)  # larynx and pharynx
    pair(CARTILAGE, 11, -35, 13, 1.6, 0.9)
    ellipse(AIR, 0, -29, 7.5 - 3.5 * np.exp(-((Z / 9) ** 2)), 9.5)
    pair(blood, 23, -13 + 2 * height, 3.6, 3.8)  # carotid artery
    pair(blood - 35, 32, -13 + 3 * height, 6.5, 4.6, 0.9)  # internal jugular vein
    pair(blood - 45, 57 + height, -17 + 8 * height, 2.1, 2.1)  # external jugular vein

    disc = np.cos((Z + random.uniform(0, 17)) * 2 * np.pi / 17) > 0.75
    for bone, inset in ((CORTEX, 0.0), (MARROW, 1.3)):
        ellipse(np.where(disc, DISC, bone), 0, 3, 12.5 - inset, 8.5 - inset)
        ellipse(bone, 0, 18, 15 - inset, 10.5 - inset)
        ellipse(np.where(disc, FAT, bone), 0, 34, 3 - inset, 10 - inset)
        for side in (1, -1):
            ellipse(bone, side * 20, 16, 6.5 - inset, 5.5 - inset)
            ellipse(np.where(disc, muscle, bone), side * 17, 5, 6 - inset, 4.5 - inset)
    ellipse(FLUID, 0, 17.5, 11, 7)  # spinal canal and cord
    ellipse(40, 0, 17.5, 6.5, 4)
    pair(blood, 16.5, 5, 2.1, 2.1)  # vertebral artery
    return neck


def acquire(neck: Volume, noise: float, random: np.random.Generator) -> NDArray[np.int16]:
    """Add a scanner's grain, of ``noise`` HU, to the body. The air stays even, which keeps the files small."""
    grain = random.random((SHAPE[0], SHAPE[1] + 1, SHAPE[2] + 1), np.float32) - np.float32(0.5)
    grain = grain[:, 1:] + grain[:, :-1]
    grain = grain[:, :, 1:] + grain[:, :, :-1]
    return np.rint(neck + grain * np.float32(noise * 3**0.5) * (neck > AIR + 1)).astype(np.int16)
