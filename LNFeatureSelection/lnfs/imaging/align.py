"""Moving a mask onto an image's grid."""

from itertools import product

import numpy as np
import SimpleITK as sitk

from lnfs.imaging.grid import Grid, check_size

MAX_BOX_VOXELS = 512 * 512 * 1024

# A voxel centre that falls on the border between two mask voxels goes to the same side in every file.
_TIE_BREAK = np.array([1e-3, 1.1e-3, 1.3e-3])


def align(mask: sitk.Image, grid: Grid) -> sitk.Image | None:
    """The non-zero voxels of ``mask`` as a tight 0/1 crop on ``grid``, by nearest neighbour in patient space.

    The grid has no bounds, so what lies outside the image is kept. None if no voxel centre falls in the mask.
    """
    tight = Grid.of(mask).crop(sitk.GetArrayViewFromImage(mask) != 0)
    if tight is None:
        return None
    corners = list(product(*((-0.5, length - 0.5) for length in tight.GetSize())))
    reach = grid.indices(Grid.of(tight).points(corners))
    start = np.floor(reach.min(axis=0))
    size = [int(length) for length in np.ceil(reach.max(axis=0)) - start + 1]
    check_size(size, "The box around the segment, on the image's grid", MAX_BOX_VOXELS)
    resampler = sitk.ResampleImageFilter()
    resampler.SetNumberOfThreads(1)
    resampler.SetInterpolator(sitk.sitkNearestNeighbor)
    resampler.SetSize(size)
    resampler.SetOutputOrigin(grid.points(start + _TIE_BREAK).tolist())
    resampler.SetOutputSpacing(grid.spacing.tolist())
    resampler.SetOutputDirection(grid.direction.ravel().tolist())
    return grid.crop(sitk.GetArrayFromImage(resampler.Execute(tight)) != 0, start)
