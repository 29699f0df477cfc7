"""Where voxels lie in the patient. Indices and sizes are in (x, y, z) order, arrays in (z, y, x) order."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from math import prod
from typing import Any

import numpy as np
import SimpleITK as sitk
from numpy.typing import ArrayLike, NDArray

from lnfs.errors import InputError

MAX_VOXELS = 1024 * 1024 * 1024


def check_size(size: Sequence[int], place: object, limit: int = MAX_VOXELS) -> None:
    """Refuse an array of more than ``limit`` voxels."""
    if prod(size) > limit:
        shape = " × ".join(str(length) for length in size if length > 1)
        raise InputError(f"{place}: {shape} voxels is more than the limit of {limit:,}. Crop it to the nodes.")


@dataclass(frozen=True, eq=False)
class Grid:
    """An unbounded lattice of voxel centres in LPS millimetres. Each column of ``direction`` is an array axis."""

    origin: NDArray[np.float64]
    spacing: NDArray[np.float64]
    direction: NDArray[np.float64]

    @classmethod
    def of(cls, image: sitk.Image) -> "Grid":
        """The grid of an image's first three axes."""
        direction = np.reshape(image.GetDirection(), (image.GetDimension(), -1))[:3, :3]
        return cls(np.array(image.GetOrigin()[:3]), np.array(image.GetSpacing()[:3]), direction)

    def points(self, indices: ArrayLike) -> NDArray[np.float64]:
        """The positions of (fractional) indices, one a row."""
        return self.origin + (np.asarray(indices) * self.spacing) @ self.direction.T

    def indices(self, points: ArrayLike) -> NDArray[np.float64]:
        """The fractional indices of positions, one a row."""
        return (np.asarray(points) - self.origin) @ np.linalg.inv(self.direction).T / self.spacing

    def start(self, crop: sitk.Image) -> NDArray[np.int_]:
        """The index of the first voxel of a crop on this grid."""
        return np.rint(self.indices(crop.GetOrigin())).astype(int)

    def image(self, array: NDArray[Any], start: ArrayLike = (0, 0, 0)) -> sitk.Image:
        """``array`` as an image whose first voxel lies at index ``start``."""
        image = sitk.GetImageFromArray(array.view(np.uint8) if array.dtype == bool else array, isVector=False)
        image.SetOrigin(self.points(start).tolist())
        image.SetSpacing(self.spacing.tolist())
        image.SetDirection(self.direction.ravel().tolist())
        return image

    def crop(self, inside: NDArray[np.bool_], start: ArrayLike = (0, 0, 0)) -> sitk.Image | None:
        """The smallest 0/1 image that holds ``inside``, which begins at index ``start``. None if it is empty."""
        if not inside.any():
            return None
        z = _span(inside.any(axis=(1, 2)))
        plane = np.any(inside[z], axis=0, keepdims=True)
        y, x = _span(plane.any(axis=(0, 2))), _span(plane.any(axis=(0, 1)))
        return self.image(inside[z, y, x], np.add(start, (x.start, y.start, z.start)))

    def patient_axes(self) -> list[int]:
        """The axes that run most nearly to the patient's left, back and head."""
        cosines = np.abs(self.direction)
        head = int(cosines[2].argmax())
        orders = (order for order in permutations(range(3)) if order[2] == head)
        return list(max(orders, key=lambda order: cosines[0, order[0]] + cosines[1, order[1]]))

    def axial_view(self, array: NDArray[Any]) -> NDArray[Any]:
        """``array`` as axial slices from foot to head, each from front to back and from right to left."""
        axes = self.patient_axes()
        turned = array.T.transpose(axes)
        return np.flip(turned, tuple(np.flatnonzero(self.direction[range(3), axes] < 0))).T


def _span(present: ArrayLike) -> slice:
    found = np.flatnonzero(present)
    return slice(int(found[0]), int(found[-1]) + 1)
