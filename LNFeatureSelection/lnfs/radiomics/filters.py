"""Filtered images of a region, with the values that filtering the whole volume would give."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import SimpleITK as sitk
from numpy.typing import NDArray

from lnfs.radiomics.boxes import Box, crop, grown, voxels, within
from lnfs.radiomics.limits import Unmeasurable
from lnfs.radiomics.region import Region

Images = Iterator[tuple[str, NDArray]]
"""Each image's name in a column, and its voxels in the region's box."""

_NEGLIGIBLE_WEIGHT = 1e-12


def _original(region: Region, options: Mapping[str, Any]) -> Images:
    yield "original", voxels(region.volume.image, region.box)


@lru_cache(maxsize=32)
def _gaussian_weights(length: int, spacing: float, sigma: float, order: int) -> NDArray[np.float64]:
    """ITK's recursive Gaussian along a whole axis, as a matrix: row i holds the weights that give voxel i."""
    impulses = sitk.GetImageFromArray(np.eye(length))
    impulses.SetSpacing((spacing, spacing))
    return sitk.GetArrayFromImage(sitk.RecursiveGaussian(impulses, sigma, True, order, 1))


def _laplacian(region: Region, sigma: float) -> NDArray[np.float32]:
    """With each pass as a matrix, only the voxels in the box are computed, however wide the margin that feeds them."""
    volume, smooth, curve, window = region.volume, [], [], []
    for side, length, spacing in zip(region.box, volume.shape, volume.spacing, strict=True):
        rows = [_gaussian_weights(length, spacing, sigma, order)[side] for order in (0, 2)]
        reach = np.flatnonzero(np.abs(rows).max(axis=(0, 1)) > _NEGLIGIBLE_WEIGHT)
        window.append(slice(reach[0], reach[-1] + 1))
        smooth.append(rows[0][:, window[-1]])
        curve.append(rows[1][:, window[-1]])
    block = sitk.GetArrayViewFromImage(volume.image)[tuple(window)].astype(float)
    total = np.zeros(region.mask.shape, np.float32)
    for axis in (2, 1, 0):  # ITK's order of passes, and its single precision between them, decide the last digits
        term = _along(curve[axis], block, axis)
        for other in (2, 1, 0):
            if other != axis:
                term = _along(smooth[other], term, other)
        total = (total + term / volume.spacing[axis] ** 2).astype(np.float32)
    return total


def _along(weights: NDArray[np.float64], block: NDArray[np.float64], axis: int) -> NDArray[np.float64]:
    if axis == 0:
        result = np.tensordot(weights, block, 1)
    else:
        result = weights @ block if axis == 1 else np.tensordot(block, weights.T, 1)
    return result.astype(np.float32).astype(float)


def _log(region: Region, options: Mapping[str, Any]) -> Images:
    volume = region.volume
    for sigma in options["sigma"]:
        needed = np.maximum(np.ceil(sigma / np.array(volume.spacing)) + 1, 4).astype(int)
        if np.any(volume.shape < needed):
            has, needs = (" × ".join(map(str, size[::-1])) for size in (volume.shape, needed))
            detail = f"The image has {has} voxels, and LoG with sigma {sigma:g} mm needs at least {needs}."
            raise Unmeasurable("image too small for the filter", detail)
        precise = volume.image.GetPixelID() == sitk.sitkFloat64
        name = f"log-sigma-{str(sigma).replace('.', '-')}-mm-3D"
        yield name, _laplacian(region, float(sigma)).astype(np.float64 if precise else np.float32)


def _wavelet_window(region: Region, margin: int) -> Box:
    """The transform wraps around, so an axis is taken whole once the margin reaches either of its ends."""
    return tuple(
        slice(side.start - margin, side.stop + margin)
        if margin <= side.start <= side.stop <= n - margin
        else slice(0, n)
        for side, n in zip(region.box, region.volume.shape, strict=True)
    )


def _wavelet(region: Region, options: Mapping[str, Any]) -> Images:
    import pywt

    wavelet = pywt.Wavelet(options["wavelet"])
    axes = [axis for axis in (2, 1, 0) if not (options["force2D"] and axis == options["force2Ddimension"])]
    window = _wavelet_window(region, wavelet.dec_len // 2 * (options["start_level"] + options["level"]))
    block, inner = voxels(region.volume.image, window), within(region.box, window)
    block = np.pad(block, [(0, length % 2) for length in block.shape], "wrap")
    for level in range(1 - options["start_level"], options["level"] + 1):
        (bands,) = pywt.swtn(block, wavelet, level=1, axes=axes)
        block = bands.pop("a" * len(axes))
        prefix = "wavelet" if level == 1 else f"wavelet{level}"
        if level > 0:
            for band, values in bands.items():
                yield f"{prefix}-{band.replace('a', 'L').replace('d', 'H')}", values[inner]
    yield f"{prefix}-{'L' * len(axes)}", block[inner]


def _gradient(region: Region, options: Mapping[str, Any]) -> Images:
    window = grown(region.box, 1, region.volume.image)
    edges = sitk.GradientMagnitude(crop(region.volume.image, window), options["gradientUseSpacing"])
    yield "gradient", voxels(edges, within(region.box, window))


def _voxelwise(name: str, curve: Callable[[NDArray, np.float64], NDArray]) -> Callable[..., Images]:
    """A filter that bends the grey scale and leaves the volume's largest magnitude as it is."""

    def apply(region: Region, options: Mapping[str, Any]) -> Images:
        yield name, curve(voxels(region.volume.image, region.box).astype(float), np.float64(region.volume.peak))

    return apply


FILTERS: dict[str, Callable[[Region, Mapping[str, Any]], Images]] = {
    "Original": _original,
    "LoG": _log,
    "Wavelet": _wavelet,
    "Square": _voxelwise("square", lambda x, peak: (x * (1 / np.sqrt(peak))) ** 2),
    "SquareRoot": _voxelwise("squareroot", lambda x, peak: np.sign(x) * np.sqrt(np.abs(x) * peak)),
    "Logarithm": _voxelwise(
        "logarithm", lambda x, peak: np.sign(x) * np.log(np.abs(x) + 1) * (peak / np.log(peak + 1))
    ),
    "Exponential": _voxelwise("exponential", lambda x, peak: np.exp(np.log(peak) / peak * x)),
    "Gradient": _gradient,
}
