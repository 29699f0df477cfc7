"""Resampling around one node, on the grid that resampling the whole scan would have."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import SimpleITK as sitk
from numpy.typing import NDArray

from lnfs.radiomics.boxes import Box, crop, grown, mask_on_grid
from lnfs.radiomics.limits import MAX_VOXELS, Unmeasurable, check_box

# A voxel's pull on a cubic spline falls by a factor of 3.7 with each step, so this margin leaves only rounding error.
_SPLINE_MARGIN = 26
_ROUNDING_ERROR = 1e-8


def target_spacing(image: sitk.Image, box: Box, wanted: tuple[float, ...]) -> NDArray[np.float64]:
    """The new voxel size (x, y, z). An axis keeps its own where 0 is asked for or the node is one voxel thick."""
    keep = [size == 0 or side.stop - side.start == 1 for size, side in zip(wanted, box[::-1], strict=True)]
    return np.where(keep, image.GetSpacing(), wanted)


def resample(
    image: sitk.Image,
    mask: NDArray[np.bool_],
    box: Box,
    spacing: NDArray[np.float64],
    options: Mapping[str, Any],
    filtered: bool,
) -> tuple[sitk.Image, NDArray[np.bool_]]:
    """The image and the mask on the new grid, ``padDistance`` voxels around the node.

    The new grid starts at the outer corner of the scan's first voxel. The image keeps its voxel type.
    """
    old = np.array(image.GetSpacing())
    scale, pad = old / spacing, options["padDistance"]
    if (expected := np.count_nonzero(mask) * scale.prod()) > MAX_VOXELS:
        detail = f"It would have about {expected:,.0f} voxels after resampling; the limit is {MAX_VOXELS:,}."
        raise Unmeasurable("too many voxels", detail)
    faces = np.array([(side.start, side.stop) for side in box[::-1]]).T - 0.5
    first = np.maximum(np.floor(faces[0] * scale - pad), 0)
    last = np.minimum(np.ceil(faces[1] * scale + pad), np.ceil(image.GetSize() * scale) - 1)
    check_box(np.prod(last - first + 1), " after resampling")

    grid = sitk.ResampleImageFilter()
    grid.SetSize([int(length) for length in last - first + 1])
    grid.SetOutputSpacing(spacing.tolist())
    grid.SetOutputDirection(image.GetDirection())
    corner = 0.5 * (spacing - old) / old + first / scale
    grid.SetOutputOrigin(image.TransformContinuousIndexToPhysicalPoint(corner.tolist()))
    # A new voxel often lies midway between two old ones. Which it takes depends on rounding, and so on the origin.
    grid.SetInterpolator(sitk.sitkNearestNeighbor)
    new_mask = sitk.GetArrayFromImage(grid.Execute(mask_on_grid(mask, box, image))).astype(bool)

    grid.SetInterpolator(getattr(sitk, options["interpolator"]))
    if options["interpolator"] == "sitkBSpline":  # the only one whose cost grows with the size of its input
        if 2 in image.GetSize():  # ITK's spline reads beyond such an axis; a, b, a is the same spline as a, b
            image = sitk.WrapPad(image, [0, 0, 0], [int(length == 2) for length in image.GetSize()])
        near = crop(image, grown(box, int(np.ceil((pad + 2) / scale.min())) + _SPLINE_MARGIN, image))
        grid.SetOutputPixelType(sitk.sitkFloat64)
        exact = grid.Execute(near)
        values = sitk.GetArrayFromImage(exact)
        if near.GetSize() != image.GetSize() and not _on_edge(values if filtered else values[new_mask]):
            return sitk.Clamp(exact, image.GetPixelID()), new_mask
    grid.SetOutputPixelType(image.GetPixelID())
    return grid.Execute(image), new_mask


def _on_edge(values: NDArray[np.float64]) -> bool:
    """Whether rounding error could push a value into another whole number or bin. Then only the whole scan will do.

    An exact 0 is a voxel beyond the scan's edge.
    """
    with np.errstate(invalid="ignore"):
        return bool(np.any((np.abs(values - np.rint(values)) < _ROUNDING_ERROR) & (values != 0)))
