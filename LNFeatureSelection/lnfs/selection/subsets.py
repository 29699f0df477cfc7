"""The balanced accuracy of the LDA on many subsets of the features, in one batch."""

from collections.abc import Callable

import numpy as np

from lnfs.selection.arrays import Flags, Floats, Indices
from lnfs.selection.training import RIDGE, TrainingSet

Fitness = Callable[[Indices, Indices, Indices], Floats]
"""Called like a `SwapScorer`."""

_CELLS = 2**15  # of a batch's working arrays, which keeps them in the processor's cache


def score_subsets(score: Fitness, subsets: Indices) -> Floats:
    """The BACC of ``subsets`` (m, p) as they are: each with its first feature swapped for itself."""
    step = max(_CELLS // subsets.shape[1] ** 2, 1)
    batches = (subsets[start : start + step] for start in range(0, len(subsets), step))
    return np.concatenate([score(batch, np.zeros_like(batch[:, :1]), batch[:, :1])[:, 0] for batch in batches])


def draw_subsets(width: int, size: int, count: int, rng: np.random.Generator) -> Indices:
    """``count`` random sets of ``size`` different features out of ``width``, one in each row."""
    step = max(_CELLS // width, 1)
    draws = (rng.random((min(step, count - start), width)) for start in range(0, count, step))
    return np.concatenate([keys.argsort(axis=1)[:, :size].copy() for keys in draws])


class SwapScorer:
    """Scores the subsets that are one swap away from a few base subsets, at the price of one inverse for each base.

    The LDAs are fitted on ``data`` and scored on its own rows, or on the rows ``z`` with classes ``y``. A subset may
    hold a feature twice: the copies share its weight, so that it counts once.
    """

    def __init__(self, data: TrainingSet, z: Floats | None = None, y: Flags | None = None) -> None:
        z, y = (data.z, data.y) if z is None or y is None else (z, y)
        self._covariance, self._difference = data.covariance, data.difference
        self._variance = data.covariance.diagonal() + RIDGE
        # A row is classed right where its margin is positive. Each class is padded to whole bytes, to count bits.
        sides = [data.midpoint - z[~y], z[y] - data.midpoint]
        padded = [np.vstack([side, np.zeros((-len(side) % 8, data.width))]) for side in sides]
        self._margins = np.vstack(padded).T.astype(np.float32, order="C")
        self._worth = np.repeat([len(side) for side in sides[::-1]], [len(side) // 8 for side in padded]).astype(float)
        self._perfect = 2 * len(sides[0]) * len(sides[1])

    def __call__(self, bases: Indices, slots: Indices, genes: Indices) -> Floats:
        """The BACC of each of ``bases`` (m, p) with the feature at ``slots`` replaced by ``genes``, all (m, b)."""
        count, size = bases.shape
        width = len(self._difference)
        across = bases[:, None, :]
        matrices = self._covariance.take(bases[:, :, None] * width + across)
        matrices.reshape(count, -1)[:, :: size + 1] += RIDGE
        inverse = np.linalg.inv(matrices)
        base_weights = self._difference.take(across) @ inverse

        # The weights move along two directions: the gene's regression on the base, and the inverse's row for the slot.
        # Their two amounts follow from the gene's normal equation and from the slot's weight being zero.
        links = self._covariance.take((genes * width)[:, :, None] + across)
        regression = links @ inverse
        rows = slots + np.arange(0, count * size, size)[:, None]
        release = inverse.reshape(-1, size).take(rows, axis=0)
        at_slot = slots + np.arange(0, slots.size * size, size).reshape(slots.shape)
        pivot, overlap, leaving = release.take(at_slot), regression.take(at_slot), base_weights.take(rows)
        share = overlap / pivot
        gain = self._difference.take(genes) - np.vecdot(links, base_weights) + share * leaving
        gene_weights = gain / (self._variance.take(genes) - np.vecdot(links, regression) + share * overlap)
        regression *= gene_weights[:, :, None]
        release *= (leaving / pivot - share * gene_weights)[:, :, None]
        weights = (base_weights - regression - release).astype(np.float32)

        hurdle = self._margins.take(genes, axis=0)
        hurdle *= np.negative(gene_weights, dtype=np.float32)[:, :, None]
        right = np.packbits(weights @ self._margins.take(bases, axis=0) > hurdle).reshape(genes.size, -1)
        return (np.bitwise_count(right) @ self._worth / self._perfect).reshape(genes.shape)
