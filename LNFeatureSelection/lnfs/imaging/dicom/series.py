"""Reading a DICOM series as a volume, or refusing one that is not a regular stack."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import SimpleITK as sitk
from pydicom.dataset import FileDataset

from lnfs.errors import InputError
from lnfs.imaging.dicom.files import FRAME_OF_REFERENCE, find_series, parsing
from lnfs.imaging.dicom.planes import TOLERANCE, on_grid, plane_grid, with_step
from lnfs.imaging.formats import damaged, opening, sheared
from lnfs.imaging.grid import Grid, check_size
from lnfs.imaging.volumes import itk_paths

_PIXEL_DATA = 0x7FE00010


def read_series(path: Path, among: Sequence[Path] | None = None) -> sitk.Image:
    """Read the series in the folder ``path``, or the one that the file ``path`` belongs to, in rescaled units.

    ``among`` lists the files to consider, if they are not those of that folder.
    """
    series = find_series(path, among)
    planes = {file: _plane(file, dataset) for file, dataset in series.items()}
    first = next(iter(series.values()))
    shape = (len(series), first.Rows, first.Columns)
    check_size(shape[::-1], path)
    files, grid = _stack(path, planes)
    voxels = np.empty(shape, np.int16)
    for index, file in enumerate(files):
        plane = _read_slice(file)
        if plane.shape != shape[1:]:
            raise InputError(f"{file}: a colour picture, or of another size than the other slices of its series.")
        if not np.can_cast(plane.dtype, voxels.dtype) and not np.array_equal(plane, plane.astype(voxels.dtype)):
            voxels = voxels.astype(np.promote_types(plane.dtype, voxels.dtype))
        voxels[index] = plane
    image = grid.image(voxels)
    with parsing(files[0]):
        image.SetMetaData(FRAME_OF_REFERENCE, str(first.get("FrameOfReferenceUID") or ""))
    return image


def _plane(file: Path, dataset: FileDataset) -> Grid:
    with parsing(file):
        if "PerFrameFunctionalGroupsSequence" in dataset or int(dataset.get("NumberOfFrames") or 1) > 1:
            raise InputError(f"{file}: a multi-frame DICOM image. Open it in Slicer and save it as NRRD.")
        check_size((dataset.Columns, dataset.Rows), file)
        pixels = next((element for element in dataset.values() if element.tag == _PIXEL_DATA), None)  # still on disk
        # Compressed pixels have the largest possible length. ITK would fill up those that are missing.
        if not 0 < dataset.Rows * dataset.Columns * dataset.BitsAllocated <= 8 * getattr(pixels, "length", 0):
            raise damaged(file, "it is cut short")
        return plane_grid(dataset.ImagePositionPatient, dataset.ImageOrientationPatient, dataset.PixelSpacing)


def _stack(path: Path, planes: dict[Path, Grid]) -> tuple[list[Path], Grid]:
    """The files in order along their normal, and the grid that they form."""
    first = next(iter(planes.values()))
    for file, plane in planes.items():
        if not np.allclose([*plane.direction, plane.spacing], [*first.direction, first.spacing], atol=1e-3):
            raise InputError(
                f"{path}: {file.name} differs from other slices of its series in orientation or pixel size."
            )
    if len(planes) == 1:
        raise InputError(f"{path}: the series has only one slice. The other slices must be in the same folder.")
    files = sorted(planes, key=lambda file: planes[file].origin @ first.direction[:, 2])
    offsets = planes[files[0]].indices([planes[file].origin for file in files])
    gaps = np.diff(offsets[:, 2])
    step = offsets[-1, 2] / len(gaps)
    if gaps.min() <= TOLERANCE * step:
        at = gaps.argmin()
        raise InputError(
            f"{path}: {files[at].name} and {files[at + 1].name} lie at the same position, so the series holds several "
            "phases or acquisitions. Give each its own folder."
        )
    if np.abs(offsets[:, 2] / step - np.arange(len(files))).max() > TOLERANCE:
        usual = np.sort(gaps)[(len(gaps) - 1) // 2]
        at = np.abs(gaps - usual).argmax()
        cause = "slices are missing" if gaps[at] > 1.5 * usual and on_grid(gaps / usual) else "the spacing is uneven"
        raise InputError(
            f"{path}: {cause}: {files[at].name} and {files[at + 1].name} are {gaps[at]:.3g} mm apart, most slices "
            f"{usual:.3g} mm. Complete the series, or resample it in Slicer and save it as NRRD."
        )
    if np.abs(offsets[:, :2]).max() > 0.25:
        raise sheared(path)
    return files, with_step(planes[files[0]], step)


def _read_slice(file: Path) -> np.ndarray:
    """Decode with ITK, which knows every usual compression and applies the slice's own rescaling."""
    with opening(file), itk_paths([file]) as (name,):
        try:
            return sitk.GetArrayFromImage(sitk.ReadImage(name, imageIO="GDCMImageIO"))[0]
        except RuntimeError as error:
            raise damaged(file, "its pixels are cut short or damaged") from error
