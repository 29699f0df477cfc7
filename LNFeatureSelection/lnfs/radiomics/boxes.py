"""Boxes of voxels. They are in NumPy's order (z, y, x); SimpleITK's is the reverse."""

from collections.abc import Iterable

import numpy as np
import SimpleITK as sitk
from numpy.typing import NDArray

Box = tuple[slice, ...]


def bounding_box(mask: NDArray[np.bool_]) -> Box:
    """The smallest box around the mask, which is empty if the mask is."""
    box = []
    for axis in range(mask.ndim):
        used = np.flatnonzero(mask.any(axis=tuple(other for other in range(mask.ndim) if other != axis)))
        box.append(slice(int(used[0]), int(used[-1]) + 1) if used.size else slice(0, 0))
    return tuple(box)


def starts(box: Box) -> list[int]:
    """The box's first voxel."""
    return [side.start for side in box]


def shifted(box: Box, steps: Iterable[int]) -> Box:
    """The box moved by so many voxels along each axis."""
    return tuple(slice(side.start + step, side.stop + step) for side, step in zip(box, steps, strict=True))


def within(box: Box, outer: Box) -> Box:
    """The box, counted from the corner of one that holds it."""
    return shifted(box, (-start for start in starts(outer)))


def grown(box: Box, margin: int, image: sitk.Image) -> Box:
    """The box with a margin, as far as the image reaches."""
    sides = zip(box, image.GetSize()[::-1], strict=True)
    return tuple(slice(max(side.start - margin, 0), min(side.stop + margin, length)) for side, length in sides)


def crop(image: sitk.Image, box: Box) -> sitk.Image:
    """The part of the image in the box, in its true place."""
    return sitk.RegionOfInterest(image, [side.stop - side.start for side in box[::-1]], starts(box)[::-1])


def voxels(image: sitk.Image, box: Box) -> NDArray:
    """A copy of the voxels in the box."""
    return sitk.GetArrayViewFromImage(image)[box].copy()


def mask_on_grid(mask: NDArray[np.bool_], box: Box, image: sitk.Image) -> sitk.Image:
    """A mask that fills ``box``, as an image with the origin and size of the whole image."""
    whole = np.zeros(image.GetSize()[::-1], np.uint8)
    whole[box] = mask
    placed = sitk.GetImageFromArray(whole)
    placed.CopyInformation(image)
    return placed
