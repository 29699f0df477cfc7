"""The region that both engines measure: normalised, resampled and limited to the intensity range."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import SimpleITK as sitk
from numpy.typing import NDArray

from lnfs.radiomics.boxes import Box, bounding_box, crop, grown, shifted, starts, voxels, within
from lnfs.radiomics.limits import Unmeasurable, check_extent, check_finite
from lnfs.radiomics.resample import resample, target_spacing


class Volume:
    """The image that filters see: the scan, or the resampled block around a node."""

    def __init__(self, image: sitk.Image) -> None:
        self.image = image
        self.spacing: tuple[float, ...] = image.GetSpacing()[::-1]
        self.shape: tuple[int, ...] = image.GetSize()[::-1]

    @cached_property
    def peak(self) -> float:
        """The largest magnitude of any voxel."""
        everything = sitk.GetArrayViewFromImage(self.image)
        return max(-float(everything.min()), float(everything.max()))


@dataclass(frozen=True)
class Region:
    """A node, as masks that fill ``box`` in ``volume``."""

    volume: Volume
    box: Box
    mask: NDArray[np.bool_]
    """The voxels for intensity and texture."""
    outline: NDArray[np.bool_]
    """The voxels for shape."""

    def largest_axial_section(self) -> tuple[NDArray[np.bool_], tuple[float, ...]]:
        """The section with the most voxels, the lowest in the body among equals, and its pixel size."""
        upwards = np.array(self.volume.image.GetDirection()[:5:-1])
        axis = int(np.abs(upwards).argmax())
        sections = np.moveaxis(self.outline, axis, 0)[:: 1 if upwards[axis] > 0 else -1]
        spacing = self.volume.spacing
        return sections[sections.sum(axis=(1, 2)).argmax()], spacing[:axis] + spacing[axis + 1 :]


def normalized(image: sitk.Image, options: Mapping[str, Any]) -> sitk.Image:
    """The whole scan in standard deviations from its mean, clipped and scaled as the settings ask."""
    scores = sitk.Normalize(image)
    if limit := options["removeOutliers"]:
        scores = sitk.Clamp(scores, scores.GetPixelID(), -limit, limit)
    scores *= options["normalizeScale"]
    return scores


def prepare(volume: Volume, mask_image: sitk.Image, options: Mapping[str, Any], filtered: bool) -> Region:
    """Place a cropped mask in the scan and apply the settings, or raise Unmeasurable."""
    image = volume.image
    mask, box = _trimmed(sitk.GetArrayViewFromImage(mask_image) != 0, _corner(mask_image, image))
    least = options["minimumROIDimensions"], options["minimumROISize"]
    wanted = options["resampledPixelSpacing"]
    check_extent(mask, *((1, None) if wanted else least))
    check_finite(voxels(image, box)[mask], "normalised" if options["normalize"] else "original")
    if wanted and not np.allclose(image.GetSpacing(), spacing := target_spacing(image, box, wanted)):
        image, mask = resample(image, mask, box, spacing, options, filtered)
        volume, (mask, box) = Volume(image), _trimmed(mask, [0, 0, 0])
    elif wanted or options["preCrop"]:  # pyradiomics' filters then see only this block
        block = grown(box, options["padDistance"], image)
        volume, box = Volume(crop(image, block)), within(box, block)
    if wanted:
        check_extent(mask, *least, " after resampling")
        check_finite(voxels(volume.image, box)[mask], "resampled")
    if not options["resegmentRange"]:
        return Region(volume, box, mask, mask)

    kept = mask.copy()
    kept[mask] = _in_range(voxels(volume.image, box)[mask], options)
    kept, inner = _trimmed(kept, starts(box))
    check_extent(kept, *least, f" of {np.count_nonzero(mask):,} within the intensity range")
    # As in pyradiomics, shape keeps the voxels out of range, but only within the box of those in range.
    return Region(volume, inner, kept, kept if options["resegmentShape"] else mask[within(inner, box)])


def _corner(mask: sitk.Image, image: sitk.Image) -> list[int]:
    index = np.array(image.TransformPhysicalPointToContinuousIndex(mask.GetOrigin()))
    corner = np.rint(index).astype(int)
    grids = [(*each.GetSpacing(), *each.GetDirection()) for each in (mask, image)]
    if np.abs(index - corner).max() > 0.01 or np.abs(np.subtract(*grids)).max() > 1e-3:
        raise ValueError("The mask must be on the image's grid.")
    if corner.min() < 0 or np.any(corner + mask.GetSize() > image.GetSize()):
        raise ValueError("The mask must lie within the image.")
    return corner[::-1].tolist()


def _trimmed(mask: NDArray[np.bool_], corner: list[int]) -> tuple[NDArray[np.bool_], Box]:
    box = bounding_box(mask)
    return mask[box], shifted(box, corner)


def _in_range(values: NDArray, options: Mapping[str, Any]) -> NDArray[np.bool_]:
    bounds = options["resegmentRange"]
    if options["resegmentMode"] == "relative":
        bounds = [values.max() * share for share in bounds]
    elif options["resegmentMode"] == "sigma":
        bounds = [values.mean() + values.std() * steps for steps in bounds]
    low, high = (*bounds, np.inf)[:2]
    kept = (values >= low) & (values <= high)
    if not kept.any():
        raise Unmeasurable(
            "outside the intensity range",
            f"Its {values.size:,} voxels run from {values.min():g} to {values.max():g}, "
            f"and none lies within {low:g} to {high:g}.",
        )
    return kept
