"""Slicer's volumes as `lnfs.imaging` sees them: in their own LPS coordinates, whatever transform they are under."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import SimpleITK as sitk
import slicer
import vtk
from numpy.typing import NDArray

from lnfs.imaging.formats import file_format
from lnfs.imaging.grid import Grid

FLIP = np.array([-1.0, -1.0, 1.0])
"""Turns RAS coordinates into LPS, and back."""


def grid_of(index_to_ras: NDArray[np.float64]) -> Grid:
    """The grid of a 4 × 4 matrix."""
    lps = index_to_ras[:3] * FLIP[:, None]
    spacing = np.linalg.norm(lps[:, :3], axis=0)
    return Grid(lps[:, 3], spacing, lps[:, :3] / spacing)


@dataclass(frozen=True)
class Geometry:
    """Stands in for a SimpleITK image where only its geometry is read, so that no voxel is copied."""

    origin: tuple[float, ...]
    spacing: tuple[float, ...]
    direction: tuple[float, ...]
    size: tuple[int, ...]

    def GetOrigin(self) -> tuple[float, ...]:
        return self.origin

    def GetSpacing(self) -> tuple[float, ...]:
        return self.spacing

    def GetDirection(self) -> tuple[float, ...]:
        return self.direction

    def GetSize(self) -> tuple[int, ...]:
        return self.size

    def GetDimension(self) -> int:
        return 3


def geometry_of(volume: Any) -> Any:
    """The `Geometry` of a volume node."""
    matrix = vtk.vtkMatrix4x4()
    volume.GetIJKToRASMatrix(matrix)
    grid, voxels = grid_of(slicer.util.arrayFromVTKMatrix(matrix)), volume.GetImageData()
    origin = grid.points(voxels.GetExtent()[::2])
    return Geometry(tuple(origin), volume.GetSpacing(), tuple(grid.direction.ravel()), voxels.GetDimensions())


def file_of(volume: Any) -> Path | None:
    """The file that a volume was read from, if it is one that is not DICOM."""
    storage = volume.GetStorageNode()
    path = Path(storage.GetFullNameFromFileName()) if storage and storage.GetFileName() else None
    return path if path and file_format(path) != "DICOM" else None


def image_of(volume: Any) -> sitk.Image:
    """A copy of the volume's voxels. Slicer reverses a left-handed file's slices on loading, which is undone."""
    grid, voxels = Grid.of(geometry_of(volume)), slicer.util.arrayFromVolume(volume)
    if np.linalg.det(grid.direction) > 0 and _is_left_handed(file_of(volume)):
        grid = Grid(grid.points((0, 0, len(voxels) - 1)), grid.spacing, grid.direction * (1, 1, -1))
        voxels = voxels[::-1]
    return grid.image(voxels)


def _is_left_handed(path: Path | None) -> bool:
    if path is None:
        return False
    reader = sitk.ImageFileReader()
    reader.SetFileName(str(path))
    try:
        reader.ReadImageInformation()
    except RuntimeError:  # the file has gone, and with it anything to agree with
        return False
    return reader.GetDimension() == 3 and np.linalg.det(np.reshape(reader.GetDirection(), (3, 3))) < 0
