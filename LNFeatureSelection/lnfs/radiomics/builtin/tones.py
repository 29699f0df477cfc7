"""Features of the neighbouring grey tone difference matrix (NGTDM)."""

import numpy as np
from numpy.typing import NDArray

_FLAT_COARSENESS = 1e6  # the value that pyradiomics documents in place of infinity


def tone_features(counts: NDArray[np.intp], departures: NDArray, grey: NDArray[np.intp]) -> dict[str, float]:
    """From each grey level's number of voxels and the sum of their departures from their neighbours' mean."""
    voxels, levels, total = counts.sum(), len(grey), departures.sum()
    shares = counts / voxels
    weighted = shares * departures
    steps, pair_shares = np.abs(grey[:, None] - grey), shares[:, None] + shares
    unevenness = np.abs((grey * counts)[:, None] - grey * counts).sum() / voxels
    return {
        "Busyness": weighted.sum() / unevenness if unevenness else 0,
        "Coarseness": 1 / weighted.sum() if total else _FLAT_COARSENESS,
        "Complexity": (steps * (weighted[:, None] + weighted) / pair_shares).sum() / voxels,
        "Contrast": shares @ steps**2 @ shares * total / voxels / (levels * (levels - 1)) if levels > 1 else 0,
        "Strength": (pair_shares * steps**2).sum() / total if total else 0,
    }
