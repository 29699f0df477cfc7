"""Filtered images of a region, with the values that filtering the whole volume would give."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
import SimpleITK as sitk
from numpy.typing import NDArray

from lnfs.radiomics.boxes import Box, crop, grown, voxels, within
from lnfs.radiomics.laplacian import laplacian_of_gaussian
from lnfs.radiomics.limits import Unmeasurable
from lnfs.radiomics.region import Region

Images = Iterator[tuple[str, NDArray]]
"""Each image's name in a column, and its voxels in the region's box."""


def _original(region: Region, options: Mapping[str, Any]) -> Images:
    yield "original", voxels(region.volume.image, region.box)


def _log(region: Region, options: Mapping[str, Any]) -> Images:
    volume = region.volume
    for sigma in options["sigma"]:
        needed = np.maximum(np.ceil(sigma / np.array(volume.spacing)) + 1, 4).astype(int)
        if np.any(volume.shape < needed):
            has, needs = (" × ".join(map(str, size[::-1])) for size in (volume.shape, needed))
            detail = f"The image has {has} voxels, and LoG with sigma {sigma:g} mm needs at least {needs}."
            raise Unmeasurable("image too small for the filter", detail)
        name = f"log-sigma-{str(sigma).replace('.', '-')}-mm-3D"
        yield name, laplacian_of_gaussian(volume, region.box, sigma)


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
