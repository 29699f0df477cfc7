"""What can be told of a node from its mask alone."""

from dataclasses import dataclass
from math import nan

import numpy as np
import SimpleITK as sitk

from lnfs.imaging.align import align
from lnfs.imaging.grid import Grid
from lnfs.imaging.segments import EMPTY, Problem
from lnfs.imaging.short_axis import short_axis


@dataclass(frozen=True)
class Inspection:
    """A node on its image's grid. Counts and sizes include any part outside the image."""

    voxels: int = 0
    volume_mm3: float = 0.0
    short_axis_mm: float = nan
    parts: tuple[int, ...] = ()
    """The voxels in each connected part, largest first. Voxels that share a corner are connected."""
    single_slice: bool = False
    outside: float = 0.0
    """The share of the voxels that lie outside the image, from 0 to 1."""
    mask: sitk.Image | None = None
    """A tight 0/1 crop on the image's grid; None if there are no voxels."""
    start: tuple[int, ...] = ()
    """The image index of the crop's first voxel."""
    problem: Problem | None = None
    """Set if the node is empty or not wholly inside the image."""

    @property
    def flags(self) -> dict[str, str]:
        """What deserves a second look, though the node can be measured: a sentence for each kind."""
        flags = {}
        if len(self.parts) > 1:
            sizes = ", ".join(map(str, self.parts[:5])) + " and fewer" * (len(self.parts) > 5)
            flags["fragmented"] = f"It has {len(self.parts)} separate parts, of {sizes} voxels."
        if self.single_slice:
            flags["single slice"] = f"All its {self.voxels} voxels lie in one slice."
        return flags


def inspect_mask(mask: sitk.Image, image: sitk.Image) -> Inspection:
    """Place the non-zero voxels of ``mask``, of any grid and extent, on ``image``. Only its geometry is used."""
    grid = Grid.of(image)
    crop = align(mask, grid)
    if crop is None:
        missed = Problem("smaller than a voxel", "It covers the centre of no voxel of the image.")
        return Inspection(problem=missed if sitk.GetArrayViewFromImage(mask).any() else EMPTY)
    connect = sitk.ConnectedComponentImageFilter()
    connect.FullyConnectedOn()
    connect.SetNumberOfThreads(1)
    parts = sitk.GetArrayFromImage(connect.Execute(crop))
    sizes = sorted(np.bincount(parts[parts > 0])[1:].tolist(), reverse=True)
    start = grid.start(crop).tolist()
    within = [slice(max(-at, 0), max(length - at, 0)) for at, length in zip(start, image.GetSize(), strict=True)]
    voxels = sum(sizes)
    outside = voxels - int(np.count_nonzero(parts.T[tuple(within)]))
    return Inspection(
        voxels=voxels,
        volume_mm3=voxels * float(grid.spacing.prod()),
        short_axis_mm=short_axis(parts, grid),
        parts=tuple(sizes),
        single_slice=1 in crop.GetSize(),
        outside=outside / voxels,
        mask=crop,
        start=tuple(start),
        problem=_outside(outside, voxels, start, image) if outside else None,
    )


def _outside(outside: int, voxels: int, start: list[int], image: sitk.Image) -> Problem:
    detail = f"{100 * outside / voxels:.3g}% of it ({outside} of {voxels} voxels) lies outside the image."
    if outside < voxels:
        return Problem("partly outside the image", detail)
    where = f"It starts at index {start}, and the image's size is {list(image.GetSize())}."
    return Problem("outside the image", f"{detail} {where} Is the mask from another scan, or its header wrong?")
