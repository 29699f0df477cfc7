"""The engine that hands a prepared region to pyradiomics' feature classes."""

import logging
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import radiomics
import SimpleITK as sitk
from numpy.typing import NDArray

from lnfs.errors import InputError
from lnfs.radiomics.boxes import mask_on_grid, voxels
from lnfs.radiomics.filters import Images
from lnfs.radiomics.region import Region

VERSION = radiomics.__version__.removeprefix("v")


@contextmanager
def _quiet() -> Iterator[None]:
    logger = logging.getLogger("radiomics")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logger.setLevel(level)


def _image(array: NDArray, spacing: Sequence[float]) -> sitk.Image:
    image = sitk.GetImageFromArray(array.astype(np.uint8) if array.dtype == bool else array)
    image.SetSpacing(spacing[::-1])
    return image


def _measure(group: str, names: Sequence[str], image: sitk.Image, mask: sitk.Image, **options: Any) -> dict[str, Any]:
    with _quiet():
        calculator = radiomics.getFeatureClasses()[group](image, mask, **options)
        for name in names:
            calculator.enableFeatureByName(name)
        try:
            return calculator.execute()
        except RuntimeError:  # the node has no direction to look along, such as a line across the slices with force2D
            return dict.fromkeys(names, np.nan)


def shape_features(mask: NDArray[np.bool_], spacing: Sequence[float], names: Sequence[str]) -> Mapping[str, Any]:
    """The shape of a 3D mask or of a 2D section."""
    image = _image(mask, spacing)
    return _measure("shape" if mask.ndim == 3 else "shape2D", names, image, image)


class Node:
    """A mask whose intensity and texture can be measured in any number of images."""

    def __init__(self, mask: NDArray[np.bool_], spacing: Sequence[float]) -> None:
        self._mask, self._spacing = _image(mask, spacing), spacing

    def features(
        self, image: NDArray, levels: NDArray[np.intp], wanted: Mapping[str, Sequence[str]], options: Mapping[str, Any]
    ) -> dict[str, Mapping[str, Any]]:
        """The wanted features by class. pyradiomics bins the image itself."""
        source = _image(image, self._spacing)
        return {group: _measure(group, names, source, self._mask, **options) for group, names in wanted.items()}


def binary_patterns(image_type: str, region: Region, options: Mapping[str, Any]) -> Images:
    """pyradiomics' LBP2D or LBP3D images, made from the whole volume."""
    whole = region.volume.image
    make = getattr(radiomics.imageoperations, f"get{image_type}Image")
    with _quiet():
        made = make(whole, mask_on_grid(region.mask, region.box, whole), **options)
        images = [(name, voxels(image, region.box)) for image, name, _ in made]
    if not images:
        needs = "scikit-image" if image_type == "LBP2D" else "trimesh and a SciPy older than 1.17"
        raise InputError(f"pyradiomics cannot make {image_type} images here: it needs {needs}.")
    return iter(images)
