"""Counting the pairs, runs and neighbours of a node's grey levels.

The node's voxels are put in order along the lines of each of the 13 directions, once for all its images. In that order
a voxel's neighbour is the next entry, so every count is one pass over a flat array.
"""

from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lnfs.radiomics.builtin.shape import padded

Counts = NDArray[np.intp]

_DIRECTIONS = np.array([step for step in product((-1, 0, 1), repeat=3) if step > (0, 0, 0)])
_BATCH = 2**15  # entries handled at once: many directions for a small node, and one for a large one


class _Batch(NamedTuple):
    """Some directions, one after the other in flat arrays."""

    order: Counts
    """The voxels' numbers, line by line."""
    joined: NDArray[np.bool_]
    """Whether the next entry is this one's neighbour."""


class Matches(NamedTuple):
    """What one pass along all lines finds. Grey levels are ranks from 0."""

    pairs: Counts
    """Shape (directions, levels, levels): how often a level is followed by another."""
    runs: Counts
    """Shape (directions, levels, lengths), with lengths from 1."""
    links: list[tuple[Counts, Counts]]
    """For each batch, the lower and the higher number of every two neighbours of equal level."""


class Lines:
    """The lines through a mask, in all directions or in those that keep to the planes across ``fixed_axis``."""

    def __init__(self, mask: NDArray[np.bool_], fixed_axis: int | None) -> None:
        self._mask = padded(mask)
        self._places = np.flatnonzero(self._mask)
        self._strides = [stride for axis, stride in enumerate(self._mask.strides) if axis != fixed_axis]
        self._steps = _DIRECTIONS if fixed_axis is None else _DIRECTIONS[_DIRECTIONS[:, fixed_axis] == 0]
        self._longest = max(mask.shape)
        count = len(self._places)
        offsets = (self._steps @ self._mask.strides).astype(np.int32)
        size = max(_BATCH // count, 1)
        self._batches = [self._batch(offsets[start : start + size, None]) for start in range(0, len(offsets), size)]

    def _batch(self, offsets: NDArray[np.int32]) -> _Batch:
        places = self._places.astype(np.int32)
        # Voxels of one line leave the same remainder. A stable sort of 16-bit keys takes linear time.
        remainders = np.array([places - places // offset * offset for offset in offsets.ravel()])
        order = np.argsort(remainders.astype(np.min_scalar_type(offsets.max())), kind="stable")
        ordered = places.take(order)
        joined = np.zeros(order.shape, bool)
        joined[:, :-1] = ordered[:, 1:] - ordered[:, :-1] == offsets
        return _Batch(order.ravel(), joined.ravel())

    @cached_property
    def has_extent(self) -> NDArray[np.bool_]:
        """For each direction, whether any of its lines holds more than one voxel, next to each other or not."""
        count = len(self._places)
        found = np.concatenate([batch.joined.reshape(-1, count).any(axis=1) for batch in self._batches])
        for direction in np.flatnonzero(~found):
            step, points = self._steps[direction], np.argwhere(self._mask)
            feet = points - points[:, np.flatnonzero(step)[:1]] * step
            found[direction] = len(np.unique(feet, axis=0)) < count
        return found

    def match(self, ranks: Counts, levels: int) -> Matches:
        """Compare each voxel with its neighbour along every line."""
        narrow, pairs, runs, links = ranks.astype(np.int32), [], [], []
        for order, joined in self._batches:
            rows = len(order) // len(ranks) * levels
            rank = narrow.take(order)
            row = (rank.reshape(-1, len(ranks)) + np.arange(0, rows, levels, dtype=np.int32)[:, None]).ravel()
            cell = (row[:-1] * levels + rank[1:] + 1) * joined[:-1]
            pairs.append(np.bincount(cell, minlength=rows * levels + 1)[1:])
            equal = joined.copy()
            equal[:-1] &= rank[1:] == rank[:-1]
            linked = np.flatnonzero(equal)
            links.append((order.take(linked), order[1:].take(linked)))
            ends = np.flatnonzero(~equal)
            cell = row.take(ends) * self._longest + ends
            cell[1:] -= ends[:-1] + 1
            runs.append(np.bincount(cell, minlength=rows * self._longest))
        return Matches(
            np.concatenate(pairs).reshape(-1, levels, levels),
            np.concatenate(runs).reshape(-1, levels, self._longest),
            links,
        )

    def _neighbour_sum(self, values: Counts | int) -> NDArray[np.int16]:
        """Sixteen bits hold 27 times the highest grey level."""
        box = np.zeros(self._mask.size, np.int16)
        box[self._places] = values
        for stride in self._strides:
            box = box[: -2 * stride] + box[stride:-stride] + box[2 * stride :]
        return box.take(self._places - sum(self._strides)) - values

    @cached_property
    def _neighbours(self) -> NDArray[np.int16]:
        return self._neighbour_sum(1)

    def departures(self, levels: Counts) -> NDArray[np.float64]:
        """How far each voxel's grey level is from the mean of its neighbours; 0 if it has none."""
        return np.abs(levels * self._neighbours - self._neighbour_sum(levels)) / np.maximum(self._neighbours, 1)
