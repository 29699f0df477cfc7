"""Made-up nodes, and pyradiomics on the whole volume as the reference for them."""

import logging
import warnings

import numpy as np
import pytest
import SimpleITK as sitk
from scipy import ndimage

from lnfs.radiomics.boxes import bounding_box, crop
from lnfs.radiomics.measure import Scan
from lnfs.radiomics.settings import ExtractionSettings


def as_image(array, spacing=(0.7, 0.8, 2.0), origin=(-101.3, 17.9, 40.1)):
    image = sitk.GetImageFromArray(array.astype(np.uint8) if array.dtype == bool else array)
    image.SetSpacing(spacing)
    image.SetOrigin(origin)
    return image


def textured(shape, dtype=np.int16, seed=0):
    noise = np.random.default_rng(seed).normal(size=shape)
    return (60 + 300 * ndimage.gaussian_filter(noise, 1) + 15 * noise).astype(dtype)


def ball(shape, centre, radii):
    grid = np.ogrid[tuple(map(slice, shape))]
    return sum(((axis - at) / radius) ** 2 for axis, at, radius in zip(grid, centre, radii, strict=True)) <= 1


def cropped(mask):
    return crop(mask, bounding_box(sitk.GetArrayFromImage(mask) != 0))


def measure(image, mask, **settings):
    return Scan(image, ExtractionSettings(**settings)).measure(mask)


def reference(image, mask, params=None):
    """pyradiomics as its users call it."""
    extractors = pytest.importorskip("radiomics.featureextractor")
    logging.disable(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            extractor = extractors.RadiomicsFeatureExtractor(*[params] if params else [], additionalInfo=False)
            return {name: float(np.real(value)) for name, value in extractor.execute(image, mask).items()}
    finally:
        logging.disable(logging.NOTSET)


def mismatches(ours, theirs):
    """The features that differ by more than 1e-6, relative, or than rounding error where the true value is 0."""
    assert ours.keys() == theirs.keys()
    roots = ("MCC", "Imc2", "AxisLength", "Flatness", "Elongation")  # square roots, which magnify an error around 0
    return {
        name: (ours[name], value)
        for name, value in theirs.items()
        if ours[name] != pytest.approx(value, rel=1e-6, abs=5e-7 if name.endswith(roots) else 1e-12, nan_ok=True)
    }
