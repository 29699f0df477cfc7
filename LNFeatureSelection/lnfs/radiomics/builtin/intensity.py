"""First order statistics."""

import numpy as np
from numpy.typing import NDArray

_QUANTILES = np.array([0.1, 0.25, 0.5, 0.75, 0.9])


def entropy(shares: NDArray[np.float64]) -> NDArray[np.float64]:
    """The entropy in bits of each distribution along the last axis."""
    return -np.vecdot(shares, np.log2(shares + (shares == 0)))


def first_order_features(values: NDArray, histogram: NDArray[np.intp], shift: int, voxel: float) -> dict[str, float]:
    """From the voxel values, the counts of their grey levels, the shift for energies and the volume of a voxel."""
    values = np.sort(values).astype(float)
    count = len(values)
    p10, p25, median, p75, p90 = np.interp(_QUANTILES * (count - 1), np.arange(count), values)
    middle = values[np.searchsorted(values, p10) : np.searchsorted(values, p90, side="right")]
    mean = values.sum() / count
    deviations = values - mean
    squares = deviations * deviations
    variance = squares.sum() / count
    energy = np.square(values + shift).sum()
    shares = histogram / count
    return {
        "10Percentile": p10,
        "90Percentile": p90,
        "Energy": energy,
        "Entropy": float(entropy(shares)),
        "InterquartileRange": p75 - p25,
        "Kurtosis": squares @ squares / count / variance**2 if variance else 0,
        "Maximum": values[-1],
        "MeanAbsoluteDeviation": np.abs(deviations).sum() / count,
        "Mean": mean,
        "Median": median,
        "Minimum": values[0],
        "Range": values[-1] - values[0],
        "RobustMeanAbsoluteDeviation": np.abs(middle - middle.sum() / len(middle)).sum() / len(middle),
        "RootMeanSquared": np.sqrt(energy / count),
        "Skewness": squares @ deviations / count / variance**1.5 if variance else 0,
        "StandardDeviation": np.sqrt(variance),
        "TotalEnergy": energy * voxel,
        "Uniformity": shares @ shares,
        "Variance": variance,
    }
