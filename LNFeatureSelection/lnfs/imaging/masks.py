"""Reading the segments of a mask file."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import SimpleITK as sitk
from numpy.typing import NDArray

from lnfs.errors import InputError
from lnfs.files import PathLike
from lnfs.imaging.formats import file_format
from lnfs.imaging.grid import Grid
from lnfs.imaging.segments import EMPTY, WHOLE_LAYER, Segment, declared_segments, undeclared
from lnfs.imaging.volumes import read_volume

MAX_LABELS = 1000
_ROUNDING = 1e-3
"""nibabel stores a mask with a scale factor, after which 1 reads as 0.99999994."""


def read_segments(path: PathLike, image: sitk.Image) -> list[Segment]:
    """Read a label map, ``.seg.nrrd``, DICOM SEG or RTSTRUCT that was drawn on ``image``.

    Each segment has either a `Segment.mask` for `lnfs.imaging.inspect.inspect_mask` or a `Segment.problem`.
    """
    path = Path(path)
    if file_format(path) == "DICOM":
        from lnfs.imaging.dicom.masks import read_structures

        segments = read_structures(path, image)
    else:
        segments = _read_label_map(path, image)
    return [replace(each, problem=EMPTY) if each.mask is None and not each.problem else each for each in segments]


class _Layer:
    """The rows of a label map that hold anything. Nodes fill few of them, so the rest is looked at only once."""

    def __init__(self, voxels: NDArray[Any], grid: Grid) -> None:
        self._voxels, self._grid = voxels, grid
        self._z, self._y = np.nonzero(voxels.any(axis=2))
        self.rows = voxels[self._z, self._y]

    def values(self) -> list[int]:
        return [int(value) for value in np.unique(self.rows[self.rows != 0])]

    def mask(self, value: int) -> sitk.Image | None:
        compare = np.not_equal if value == WHOLE_LAYER else np.equal
        found = compare(self.rows, value).any(axis=1)
        if not found.any():
            return None
        z, y = self._z[found], self._y[found]
        box = self._voxels[z.min() : z.max() + 1, y.min() : y.max() + 1]
        return self._grid.crop(compare(box, value), (0, y.min(), z.min()))


def _read_label_map(path: Path, image: sitk.Image) -> list[Segment]:
    declared = declared_segments(path)
    volume = read_volume(path)
    _check_geometry_kept(path, volume, image)
    voxels = sitk.GetArrayViewFromImage(volume)
    if volume.GetNumberOfComponentsPerPixel() > 1:
        voxels = np.moveaxis(voxels, -1, 0)
    planes = voxels.reshape(-1, *voxels.shape[-3:])
    if len(planes) > 1 and not declared:
        raise InputError(f"{path}: holds {len(planes)} volumes but names no segments. Save it as one label map.")
    masks: dict[str, sitk.Image | None] = {}
    others = []
    for index, plane in enumerate(planes):
        layer = _Layer(plane, Grid.of(volume))
        if plane.dtype.kind == "f" and 0 < np.abs(layer.rows - np.rint(layer.rows)).max(initial=0) < _ROUNDING:
            layer = _Layer(np.rint(plane), Grid.of(volume))
        if cause := _not_labels(layer.rows, plane.size, bool(declared)):
            raise InputError(f"{path}: not a label map: {cause}. Is it a scan or a probability map?")
        named = {segment.value: segment for segment in declared if segment.layer == index}
        masks |= {segment.key: layer.mask(value) for value, segment in named.items()}
        values = [] if WHOLE_LAYER in named else [value for value in layer.values() if value not in named]
        if len(values) > MAX_LABELS:
            raise InputError(f"{path}: {len(values):,} mask values is more than the limit of {MAX_LABELS:,}.")
        for value in values:
            others.append(
                undeclared(value, index) if declared else replace(Segment.unnamed(value), mask=layer.mask(value))
            )
    return [*(replace(segment, mask=masks.get(segment.key)) for segment in declared), *others]


def _check_geometry_kept(path: Path, mask: sitk.Image, image: sitk.Image) -> None:
    """Refuse a mask saved from a bare array, which may fall within the scan, on other tissue."""
    own, scan = Grid.of(mask), Grid.of(image)
    bare = not own.origin.any() and sorted(mask.GetSize()) == sorted(image.GetSize())
    if bare and np.linalg.norm(_centre(own, mask) - _centre(scan, image)) > scan.spacing.max():
        raise InputError(
            f"{path}: has as many voxels as the image, but has lost its geometry: origin 0 and spacing "
            f"{own.spacing.round(3).tolist()}, against {scan.origin.round(2).tolist()} and "
            f"{scan.spacing.round(3).tolist()}. Save it with the image's geometry."
        )


def _centre(grid: Grid, image: sitk.Image) -> NDArray[np.float64]:
    return grid.origin + grid.direction @ (grid.spacing * (np.array(image.GetSize()[:3]) - 1) / 2)


def _not_labels(rows: NDArray[Any], size: int, declared: bool) -> str:
    """What shows that these rows, of a volume of ``size`` voxels, hold grey levels. Empty if nothing does."""
    if not rows.size:
        return ""
    if rows.dtype.kind == "f" and not (np.isfinite(rows).all() and np.array_equal(rows, np.rint(rows))):
        return "its values are not whole numbers"
    if declared:
        return ""
    if rows.min() < 0:
        return f"its values run from {rows.min():g} to {rows.max():g}"
    if np.count_nonzero(rows) == size and rows.min() < rows.max():
        return "it has no background of 0"
    sample = rows[:: 1 + len(rows) // 2000]
    values, counts = np.unique(sample[sample != 0], return_counts=True)
    repeated = np.searchsorted(values, sample[:, 1:][(sample[:, 1:] == sample[:, :-1]) & (sample[:, 1:] != 0)])
    if len(values) > 8 and np.median(np.bincount(repeated, minlength=len(values)) / counts) < 0.3:
        return f"its {len(values):,} values change from voxel to voxel"
    return ""
