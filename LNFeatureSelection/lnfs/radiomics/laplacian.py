"""ITK's recursive Laplacian of Gaussian, for the voxels of one box only.

A recursive filter has no end: a voxel 8 sigma away still weighs about 1e-5. Written as a matrix for each axis, it
can be fed from a far wider margin and yet computed only where it is needed.
"""

import numpy as np
import SimpleITK as sitk
from numpy.typing import NDArray

from lnfs.radiomics.boxes import Box
from lnfs.radiomics.region import Volume

Floats = NDArray[np.float64]

# Deriche's fit of the Gaussian and of its second derivative by two damped waves, with the constants that ITK uses.
_WAVES = np.array([-1.3932 + 0.6681j, -1.3732 + 2.0787j])
_GAUSSIAN = np.array([1.3530 - 1.8151j, -0.3531 - 0.0902j])
_SECOND_DERIVATIVE = np.array([-1.3563 - 5.2318j, 0.3446 + 2.2355j])
_KERNEL_SIGMAS = 30
_MARGIN_SIGMAS = 18  # beyond it a voxel weighs less than 1e-10, and the margin's last voxel stands in for it


def _weights(side: slice, length: int, sigma: float, spacing: float) -> tuple[slice, Floats, Floats]:
    """Along one axis: the voxels that feed those in ``side``, and the matrices that smooth and differentiate them."""
    width = sigma / spacing
    reach = int(_KERNEL_SIGMAS * width) + 2
    taps = np.arange(-reach, reach + 1)
    waves = np.exp(np.abs(taps)[:, None] / width * _WAVES)
    smooth, curve = (waves @ _GAUSSIAN).real, (waves @ _SECOND_DERIVATIVE).real
    smooth = smooth / smooth.sum()
    curve = curve - curve.sum() * smooth
    curve *= 2 * sigma**2 / (curve @ taps**2)

    margin = int(_MARGIN_SIGMAS * width) + 2
    first, stop = max(side.start - margin, 0), min(side.stop + margin, length)
    rows, columns = side.stop - side.start, stop - first
    sources = np.clip(np.arange(side.start, side.stop)[:, None] + taps, first, stop - 1) - first
    cells = (sources + columns * np.arange(rows)[:, None]).ravel()
    matrices = np.array([np.bincount(cells, np.tile(kernel, rows)) for kernel in (smooth, curve)], float)
    return slice(first, stop), matrices[0].reshape(rows, columns), matrices[1].reshape(rows, columns)


def _along(weights: Floats, block: Floats, axis: int) -> Floats:
    if axis == 0:
        result = np.tensordot(weights, block, 1)
    else:
        result = weights @ block if axis == 1 else np.tensordot(block, weights.T, 1)
    return result.astype(np.float32).astype(float)


def laplacian_of_gaussian(volume: Volume, box: Box, sigma: float) -> NDArray[np.float32]:
    """The filtered voxels in the box, for a sigma in mm, normalised across scale."""
    axes = zip(box, volume.shape, volume.spacing, strict=True)
    window, smooth, curve = zip(*(_weights(side, length, sigma, size) for side, length, size in axes), strict=True)
    block = sitk.GetArrayViewFromImage(volume.image)[window].astype(float)
    total = np.zeros([len(weights) for weights in smooth], np.float32)
    for axis in (2, 1, 0):  # ITK's order of passes, and its single precision between them, decide the last digits
        term = _along(curve[axis], block, axis)
        for other in (2, 1, 0):
            if other != axis:
                term = _along(smooth[other], term, other)
        total = (total + term * (1 / volume.spacing[axis] ** 2)).astype(np.float32)
    return total
