"""Reading a scan."""

from pathlib import Path

import numpy as np
import SimpleITK as sitk

from lnfs.errors import InputError
from lnfs.files import PathLike
from lnfs.imaging.formats import file_format, not_one_volume, read_header, sheared
from lnfs.imaging.volumes import read_volume


def read_image(path: PathLike) -> sitk.Image:
    """Read NRRD, NIfTI, MetaImage or a DICOM series (its folder, or any one of its files) as a 3D scalar image."""
    path = Path(path)
    kind = file_format(path)
    if kind == "DICOM":
        from lnfs.imaging.dicom.series import read_series

        return read_series(path)
    if kind == "NRRD" and "Segment0_ID" in read_header(path).notes:
        raise InputError(f"{path}: a segmentation, given as the image. Are image and mask swapped?")
    image = read_volume(path)
    if image.GetDimension() != 3 or image.GetNumberOfComponentsPerPixel() != 1:
        raise not_one_volume(path)
    direction = np.reshape(image.GetDirection(), (3, 3))
    if not np.allclose(direction.T @ direction, np.eye(3), atol=1e-2):
        raise sheared(path)
    return image
