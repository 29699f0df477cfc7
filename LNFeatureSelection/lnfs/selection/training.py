"""The training rows of one fold, with the class statistics from which every LDA is solved."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from lnfs.selection.arrays import Flags, Floats, Indices

RIDGE = 1e-6
"""Added to the covariance's diagonal, so that duplicate columns and more columns than rows need no special case."""

_CONSTANT = 1e-12  # a standard deviation below this share of the mean is rounding error

Shared = TypeVar("Shared")


@dataclass(frozen=True, eq=False)
class Scaling:
    """How the table's ``columns`` become z-scores: ``(x - center) / scale``, with ``fill`` for a missing x."""

    columns: Indices
    fill: Floats
    center: Floats
    scale: Floats

    def apply(self, values: Floats) -> Floats:
        """The z-scores of rows that have all of the table's columns."""
        chosen = values[:, self.columns]
        return (np.where(np.isnan(chosen), self.fill, chosen) - self.center) / self.scale

    def take(self, positions: Indices) -> "Scaling":
        """The scaling of some of these columns."""
        return Scaling(self.columns[positions], self.fill[positions], self.center[positions], self.scale[positions])


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """``z`` (n, d) holds z-scores, ``y`` (n,) is true for positives and ``groups`` (n,) numbers the patients."""

    z: Floats
    y: Flags
    groups: Indices
    scaling: Scaling
    _shared: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    @classmethod
    def prepare(cls, values: Floats, y: Flags, groups: Indices) -> "TrainingSet":
        """Fill in missing values with medians, z-score, and leave out the columns that are constant in these rows."""
        missing = np.isnan(values)
        fill = np.full(values.shape[1], np.nan)
        gaps = missing.any(axis=0)
        if gaps.any():
            partly = gaps & ~missing.all(axis=0)
            fill[partly] = np.nanmedian(values[:, partly], axis=0)
            values = np.where(missing, fill, values)
        center = values.mean(axis=0)
        centered = values - center
        scale = np.sqrt(np.einsum("ij,ij->j", centered, centered) / len(values))
        usable = np.flatnonzero(scale > _CONSTANT * np.abs(center))
        # Where no training value is missing, the mean stands in for a new one: it leaves the score unmoved.
        scaling = Scaling(np.arange(len(fill)), np.where(gaps, fill, center), center, scale).take(usable)
        return cls(centered.take(usable, axis=1) / scaling.scale, y, groups, scaling)

    @property
    def width(self) -> int:
        """The number of features, d."""
        return self.z.shape[1]

    def take(self, positions: Indices) -> "TrainingSet":
        """The same rows with some of the features."""
        if len(positions) == self.width:
            return self
        return TrainingSet(self.z.take(positions, axis=1), self.y, self.groups, self.scaling.take(positions))

    def shared(self, key: Hashable, compute: Callable[[], Shared]) -> Shared:
        """Work that several selectors need from these rows, such as an elimination order, done once."""
        if key not in self._shared:
            self._shared[key] = compute()
        return self._shared[key]

    @cached_property
    def means(self) -> Floats:
        """The means of the negatives and of the positives, (2, d)."""
        members = np.array([~self.y, self.y])
        return (members / members.sum(axis=1, keepdims=True)) @ self.z

    @cached_property
    def difference(self) -> Floats:
        """The positives' mean less the negatives', (d,)."""
        return self.means[1] - self.means[0]

    @cached_property
    def midpoint(self) -> Floats:
        """The point between the class means, which lies on the boundary under equal priors, (d,)."""
        return (self.means[0] + self.means[1]) / 2

    @cached_property
    def residuals(self) -> Floats:
        """The rows less their class mean, scaled so that their Gram matrix is the pooled covariance, (n, d)."""
        return (self.z - self.means[self.y.astype(np.intp)]) / np.sqrt(max(len(self.y) - 2, 1))

    @cached_property
    def covariance(self) -> Floats:
        """The pooled within-class covariance, without the ridge, (d, d)."""
        return self.residuals.T @ self.residuals

    @cached_property
    def correlation(self) -> Floats:
        """Pearson's r between the features, (d, d)."""
        return self.z.T @ self.z / len(self.z)
