"""Synthetic lymph nodes. Their classes differ on average in size, roundness, margin and necrosis."""

import numpy as np
import SimpleITK as sitk
from numpy.typing import NDArray

from lnfs.demo.neck import FLUID, GRID, Volume, X, Y, Z

TRAITS = 5
"""Size, roundness, rough margin, necrosis and enhancement, each in standard deviations from its class's mean."""

# Rows: non-pathologic, pathologic, ecs.
_MEANS = np.array([[-1.6, -1.3, -0.9, -1.6, -0.8], [0, 0, 0, 0, 0], [1.1, 0.3, 2.0, 1.3, 0.1]])


def draw_node(
    neck: Volume, centre: NDArray[np.float64], grade: int, traits: NDArray[np.float64], random: np.random.Generator
) -> sitk.Image | None:
    """Paint a node of class ``grade`` (0 to 2) into ``neck`` and return its mask."""
    size, roundness, margin, necrosis, enhancement = _MEANS[grade] + traits
    short = np.clip(5.3 * np.exp(0.19 * size), 2.6, 8.5)
    long = short * (1.08 + 0.6 * _sigmoid(-roundness - 0.4))
    radii = (short, long, np.clip(1.15 * long, 4.5, 11))
    x, y, z = (slice(*np.searchsorted(axis, [at - 17, at + 17])) for axis, at in zip((X, Y, Z), centre, strict=True))
    offsets = np.stack(np.broadcast_arrays(X[x], Y[y, None], Z[z, None, None]), axis=-1) - centre
    turn = np.sign(centre[0]) * random.normal(0.2, 0.25)
    axes = np.array([[np.cos(turn), -np.sin(turn), 0], [np.sin(turn), np.cos(turn), 0], [0, 0, 1]])
    radius = np.linalg.norm(offsets @ axes.T / radii, axis=-1)

    def ripple(wavelength: float) -> NDArray[np.float32]:
        """A smooth random field with a standard deviation near 1."""
        waves = random.normal(0, 3.6 / wavelength, (3, 8))
        return np.sin(offsets @ waves + random.uniform(0, 2 * np.pi, 8), dtype=np.float32).sum(axis=-1) / 2

    rough = _sigmoid(1.2 * margin - 1.2)
    depth = (1 - radius + (0.025 + 0.085 * rough) * ripple(9)) * short
    core = _sigmoid(3 * (1.1 * _sigmoid(1.2 * necrosis) - 0.4 - radius + 0.08 * ripple(9)) * short)
    tissue = 88 + 9 * enhancement + (4 + 5 * _sigmoid(necrosis)) * ripple(6)
    tissue += (FLUID + 10 - tissue) * core
    box = neck[z, y, x]
    box += (
        (25 - box) * (box < 0) * (box > -200) * 0.7 * rough * np.exp(np.minimum(depth, 0) / 2)
    )  # stranding of the fat
    box += (tissue - box) * np.clip(depth / (1 + 1.5 * rough) + 0.85, 0, 1)
    return GRID.crop(depth > 0, (x.start, y.start, z.start))


def _sigmoid(value: NDArray[np.float64]) -> NDArray[np.float64]:
    return 0.5 + 0.5 * np.tanh(value / 2)
