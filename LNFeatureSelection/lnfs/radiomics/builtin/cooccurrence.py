"""Features of the grey level co-occurrence matrix (GLCM), averaged over directions."""

import numpy as np
from numpy.typing import NDArray

from lnfs.radiomics.builtin.intensity import entropy

Floats = NDArray[np.float64]


def _totals(joint: Floats, groups: NDArray[np.intp]) -> Floats:
    """For each direction, the matrix's cells summed by their number in ``groups``."""
    size = groups.max() + 1
    bins = groups.ravel() + size * np.arange(len(joint))[:, None]
    return np.bincount(bins.ravel(), joint.ravel()).reshape(-1, size).astype(float, copy=False)


def _maximal_correlation(joint: Floats, marginal: Floats) -> Floats:
    """Haralick's matrix Q is similar to the square of this symmetric one, whose eigenvalues are cheaper to find."""
    # pyradiomics guards this division with the machine epsilon, which shows in the sixth digit for a large node.
    scale = np.sqrt(marginal[:, :, None] * marginal[:, None, :] + np.finfo(float).eps)
    return np.sort(np.abs(np.linalg.eigvalsh(joint / scale)))[:, -2]


def cooccurrence_features(pairs: NDArray[np.intp], grey: NDArray[np.intp]) -> dict[str, float]:
    """From counts of shape (directions, levels, levels) and the grey level of each row.

    A flat node takes the values that pyradiomics documents for it: 1 for the correlations and 0 for Imc1.
    """
    counts = pairs + pairs.transpose(0, 2, 1)
    rows = counts.sum(axis=2)
    total = rows.sum(axis=1)
    used = total > 0
    joint, marginal = counts[used] / total[used, None, None], rows[used] / total[used, None]
    cells = joint.reshape(len(joint), len(grey) ** 2)
    sums, steps = _totals(joint, grey[:, None] + grey), _totals(joint, np.abs(grey[:, None] - grey))
    step, level, top = np.arange(steps.shape[1], dtype=float), grey.astype(float), grey[-1]

    mean, mean_step = marginal @ level, steps @ step
    centred = level - mean[:, None]
    variance = np.vecdot(marginal, centred**2)
    covariance = np.vecdot(centred, np.vecdot(joint, centred[:, None, :]))
    cluster = np.arange(sums.shape[1]) - 2 * mean[:, None]
    tendency = sums * cluster**2
    single_entropy, joint_entropy = entropy(marginal), entropy(cells)
    # The mutual information, in a form that is exactly 0 when neighbours are independent.
    ratio = counts[used] * total[used, None, None] / np.maximum(rows[used, :, None] * rows[used, None, :], 1)
    information = np.maximum(np.vecdot(cells, np.log2(ratio + (ratio == 0)).reshape(cells.shape)), 0)
    by_direction = {
        "Autocorrelation": covariance + mean**2,
        "ClusterProminence": np.vecdot(tendency, cluster**2),
        "ClusterShade": np.vecdot(tendency, cluster),
        "ClusterTendency": tendency.sum(axis=1),
        "Contrast": steps @ step**2,
        "Correlation": np.where(variance > 0, covariance / variance, 1),
        "DifferenceAverage": mean_step,
        "DifferenceEntropy": entropy(steps),
        "DifferenceVariance": np.vecdot(steps, (step - mean_step[:, None]) ** 2),
        "Id": steps @ (1 / (1 + step)),
        "Idm": steps @ (1 / (1 + step**2)),
        "Idmn": steps @ (1 / (1 + (step / top) ** 2)),
        "Idn": steps @ (1 / (1 + step / top)),
        "Imc1": np.where(single_entropy > 0, -information / single_entropy, 0),
        "Imc2": np.sqrt(-np.expm1(-2 * information)),
        "InverseVariance": steps[:, 1:] @ step[1:] ** -2,
        "JointAverage": mean,
        "JointEnergy": np.vecdot(cells, cells),
        "JointEntropy": joint_entropy,
        "MaximumProbability": cells.max(axis=1),
        "SumAverage": 2 * mean,
        "SumEntropy": entropy(sums),
        "SumSquares": variance,
    }
    if len(grey) == 1:
        return averaged(by_direction) | {"MCC": 1}
    return averaged(by_direction | {"MCC": _maximal_correlation(joint, marginal)})


def averaged(by_direction: dict[str, Floats]) -> dict[str, float]:
    """Each feature's mean over the directions, or NaN if there are none."""
    values = np.array(list(by_direction.values()))
    return dict(zip(by_direction, values.sum(axis=1) / values.shape[1], strict=True))
