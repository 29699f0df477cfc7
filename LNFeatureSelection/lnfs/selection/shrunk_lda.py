"""The classifier of STABLE: an LDA on winsorised features, shrunk as far as the cohort's noise calls for."""

from dataclasses import dataclass

import numpy as np

from lnfs.selection.arrays import Flags, Floats
from lnfs.selection.lda import LinearScore, solve_covariance
from lnfs.selection.training import RIDGE, TrainingSet

# These three were set by simulation; the first two multiply `Winsorised.noise`.
_WEIGHT_SHRINKAGE = 30
_THRESHOLD_SHRINKAGE = 8
_POOLED_PATIENTS = 5  # a class's own variance counts as much as the pooled one once it has this many patients

_ROUNDING = 1e-9


def _bounds(z: Floats, y: Flags) -> tuple[Floats, Floats]:
    """One pooled interquartile range beyond the class medians, or the range of a feature that has none.

    Bounds around the overall median would cut through a rare class that lies far from the rest.
    """
    medians, reach = [], np.zeros(z.shape[1])
    for side in (~y, y):
        ordered = np.sort(z[side], axis=0)
        count = len(ordered)
        medians.append((ordered[count // 2] + ordered[(count - 1) // 2]) / 2)
        reach += (ordered[-1 - count // 4] - ordered[count // 4]) * count / len(y)
    reach[reach < _ROUNDING] = np.inf
    low, high = np.minimum(*medians) - reach, np.maximum(*medians) + reach
    return np.maximum(low, z.min(axis=0)), np.minimum(high, z.max(axis=0))


@dataclass(frozen=True, eq=False)
class Winsorised:
    """``x`` (n, d) is ``(clip(z, low, high) - center) / scale``, with mean 0 and variance 1."""

    x: Floats
    low: Floats
    high: Floats
    center: Floats
    scale: Floats
    relevance: Floats
    """Each feature's correlation with the class."""
    patients: int

    @classmethod
    def of(cls, data: TrainingSet) -> "Winsorised":
        """The features of ``data``, clipped and standardised again."""
        low, high = _bounds(data.z, data.y)
        x = data.z.clip(low, high)
        center = x.mean(axis=0)
        x -= center
        scale = np.sqrt(np.einsum("ij,ij->j", x, x) / len(x))
        x /= scale
        relevance = (data.y - data.y.mean()) @ x / (data.y.std() * len(x))
        return cls(x, low, high, center, scale, relevance, len(np.unique(data.groups)))

    @property
    def noise(self) -> float:
        """1 / t² of the strongest feature, counting patients: it falls as the cohort or the signal grows."""
        explained = np.max(self.relevance**2, initial=_ROUNDING)
        return max(float((1 - explained) / (self.patients * explained)), RIDGE)


def _spreads(score: Floats, data: TrainingSet) -> tuple[float, float, float]:
    """The score's standard deviation among the negatives, among the positives, and pooled."""
    sides = (~data.y, data.y)
    variances = np.array([score[side].var() for side in sides]) + _ROUNDING**2
    pooled = variances @ np.mean(sides, axis=1)
    patients = np.array([len(np.unique(data.groups[side])) for side in sides])
    negative, positive = np.sqrt((patients * variances + _POOLED_PATIENTS * pooled) / (patients + _POOLED_PATIENTS))
    return negative, positive, np.sqrt(pooled)


def fit_shrunk_lda(data: TrainingSet) -> LinearScore:
    """Ridge regression on the class, which has the direction of an LDA with that ridge on its covariance."""
    features = Winsorised.of(data)
    # `solve_covariance` adds a fixed ridge, so the features are scaled to suit it.
    factor = RIDGE / (_WEIGHT_SHRINKAGE * features.noise)
    weights = factor * solve_covariance(features.x * np.sqrt(factor / len(data.y)), features.relevance)

    score = features.x @ weights
    below, above = score[~data.y].mean(), score[data.y].mean()
    negative, positive, pooled = _spreads(score, data)
    # The point as many standard deviations from either class. Training rows overstate the distance of each class from
    # the overall mean, which is 0, and most of all that of the rarer class.
    threshold = (below * positive + above * negative) / (negative + positive)
    threshold /= 1 + _THRESHOLD_SHRINKAGE * features.noise

    slope = (above - below) / (pooled**2 + RIDGE * (above - below) ** 2)  # an LDA's score is a log odds
    weights = slope * weights / features.scale
    offset = -float(weights @ features.center + slope * threshold)
    return LinearScore(data.scaling, weights, offset, features.low, features.high)
