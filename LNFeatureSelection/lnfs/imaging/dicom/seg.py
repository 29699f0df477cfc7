"""DICOM SEG: each frame is placed by its own position, since empty frames are usually left out."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import SimpleITK as sitk
from numpy.typing import NDArray
from pydicom.dataset import Dataset

from lnfs.errors import InputError
from lnfs.imaging.dicom.planes import on_grid, plane_grid, with_step
from lnfs.imaging.grid import Grid, check_size
from lnfs.imaging.segments import Segment, undeclared


def read_seg(path: Path, dataset: Dataset, declared: list[Segment], scan: Grid) -> list[Segment]:
    """The ``declared`` segments with their masks, then any segment number that is used but not declared."""
    shape = (int(dataset.NumberOfFrames), dataset.Rows, dataset.Columns)
    check_size(shape[::-1], path)
    grid, starts = _place_frames(path, dataset, scan)
    frames = dataset.pixel_array.reshape(shape)
    label_map = dataset.SegmentationType == "LABELMAP"
    if label_map:
        present = set(np.unique(frames).tolist()) - {dataset.get("PixelPaddingValue", 0)}
    else:
        if dataset.SegmentationType == "FRACTIONAL" and len(np.unique(frames[frames != 0])) > 1:
            raise InputError(f"{path}: a fractional segmentation, which holds probabilities. Threshold it first.")
        owners = np.array([item.ReferencedSegmentNumber for item in _groups(dataset, "SegmentIdentificationSequence")])
        present = set(owners.tolist())

    def mask(number: int) -> sitk.Image | None:
        if number not in present:
            return None
        if label_map:
            return _assemble(path, frames == number, starts, grid)
        return _assemble(path, frames[owners == number] != 0, starts[owners == number], grid)

    others = sorted(present - {segment.value for segment in declared})
    return [*(replace(segment, mask=mask(segment.value)) for segment in declared), *map(undeclared, others)]


def _groups(dataset: Dataset, name: str) -> list[Dataset]:
    """Each frame's item of a functional group, which may be its own or shared."""
    shared = (dataset.get("SharedFunctionalGroupsSequence") or [Dataset()])[0]
    return [getattr(frame if name in frame else shared, name)[0] for frame in dataset.PerFrameFunctionalGroupsSequence]


def _place_frames(path: Path, dataset: Dataset, scan: Grid) -> tuple[Grid, NDArray[np.int_]]:
    """The frames' common grid, and the index of each frame's first pixel in it."""
    positions = [item.ImagePositionPatient for item in _groups(dataset, "PlanePositionSequence")]
    orientations = np.array([item.ImageOrientationPatient for item in _groups(dataset, "PlaneOrientationSequence")])
    measures = _groups(dataset, "PixelMeasuresSequence")
    pixels = np.array([item.PixelSpacing for item in measures])
    plane = plane_grid(positions[0], orientations[0], pixels[0])
    if np.ptp(np.hstack([orientations, pixels]), axis=0).max() < 1e-3:
        heights = np.sort(plane.indices(positions)[:, 2])
        gaps = np.diff(heights)[np.diff(heights) > 1e-2]
        own = scan.spacing[np.abs(plane.direction[:, 2] @ scan.direction).argmax()]
        stated, smallest = abs(float(measures[0].get("SpacingBetweenSlices") or 0)), gaps.min(initial=np.inf)
        touching = np.isclose(smallest, float(measures[0].get("SliceThickness") or 0), rtol=1e-2)
        # The thickness is no guide where slices overlap, and the smallest gap none where frames are left out.
        for step in (stated or (smallest if touching else own), smallest):
            steps = np.rint(gaps / step).sum()
            grid = with_step(plane, gaps.sum() / steps if steps else step)
            if on_grid(gaps / step) and on_grid(starts := grid.indices(positions)):
                return grid, np.rint(starts).astype(int)
    raise InputError(f"{path}: its frames do not lie on one evenly spaced grid. Open it in Slicer and save it as NRRD.")


def _assemble(path: Path, frames: NDArray[np.bool_], starts: NDArray[np.int_], grid: Grid) -> sitk.Image | None:
    _, rows, columns = frames.shape
    first = starts.min(axis=0)
    size = (starts.max(axis=0) - first + (columns, rows, 1)).tolist()
    check_size(size, path)
    inside = np.zeros(size[::-1], bool)
    for frame, (x, y, z) in zip(frames, starts - first, strict=True):
        inside[z, y : y + rows, x : x + columns] |= frame
    return grid.crop(inside, first)
