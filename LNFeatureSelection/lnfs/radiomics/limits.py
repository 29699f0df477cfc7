"""Nodes that cannot be measured."""

import numpy as np
from numpy.typing import NDArray

MAX_VOXELS = 4_000_000
MAX_BOX_VOXELS = 50_000_000


class Unmeasurable(ValueError):
    """A node that cannot be measured. ``reason`` is a few fixed words and ``detail`` gives the counts."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}"


def check_box(voxels: float, stage: str = "") -> None:
    """Refuse a node whose bounding box would not fit in memory."""
    if voxels > MAX_BOX_VOXELS:
        detail = f"The box around it holds {voxels:,.0f} voxels{stage}; the limit is {MAX_BOX_VOXELS:,}."
        raise Unmeasurable("too many voxels", detail)


def check_extent(mask: NDArray[np.bool_], dimensions: int, smallest: int | None, stage: str = "") -> None:
    """Refuse a node that is too small, too thin or too large. ``mask`` is cropped to it."""
    count = int(np.count_nonzero(mask))
    has = f"It has {count:,} voxel{'s' * (count != 1)}{stage}"
    spanned = sum(length > 1 for length in mask.shape)
    if count < 2:
        raise Unmeasurable("too small", f"{has}.")
    if spanned < dimensions:
        form = "line" if spanned == 1 else "slice"
        raise Unmeasurable(f"only a {form}", f"{has}, all in one {form}.")
    if smallest is not None and count <= smallest:
        raise Unmeasurable("too small", f"{has}; minimumROISize asks for more than {smallest:,}.")
    if count > MAX_VOXELS:
        raise Unmeasurable("too many voxels", f"{has}; the limit is {MAX_VOXELS:,}.")
    check_box(mask.size, stage)


def check_finite(values: NDArray, image: str) -> None:
    """Refuse a node with NaN or infinite voxels."""
    if bad := values.size - np.count_nonzero(np.isfinite(values)):
        detail = f"{bad:,} of its {values.size:,} voxels are NaN or infinite in the {image} image."
        raise Unmeasurable("voxels without a value", detail)
