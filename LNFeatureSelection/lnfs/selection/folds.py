"""Stratified folds that keep each patient whole."""

from collections.abc import Iterator

import numpy as np

from lnfs.selection.arrays import Flags, Indices

INNER_FOLDS = 5


def patients_by_class(y: Flags, groups: Indices) -> tuple[int, int]:
    """How many patients have a negative row, and how many a positive one."""
    return len(set(groups[~y].tolist())), len(set(groups[y].tolist()))


def assign_folds(y: Flags, groups: Indices, folds: int, rng: np.random.Generator) -> Indices:
    """The fold of each row. Every fold gets both classes, given that each class occurs in at least ``folds`` patients.

    Patients are dealt at random, larger ones tending to come first, each to the fold that is shortest of its classes.
    """
    patient = np.unique(groups, return_inverse=True)[1]
    counts = np.array([np.bincount(patient, weights=members) for members in (~y, y)])
    shares = counts / counts.sum(axis=1, keepdims=True)
    rarer = shares[np.count_nonzero(counts, axis=1).argmin()]
    order = np.lexsort((-counts.sum(axis=0) * rng.random(len(rarer)), rarer == 0))

    filled = [[0.0, 0.0] for _ in range(folds)]
    home = np.empty(len(rarer), np.intp)
    for index, (negative, positive) in zip(order.tolist(), shares.T[order].tolist(), strict=True):
        needs = [
            (n + p > 0, not ((negative and not n) or (positive and not p)), negative * n + positive * p, n + p)
            for n, p in filled
        ]
        home[index] = fold = needs.index(min(needs))
        filled[fold][0] += negative
        filled[fold][1] += positive
    return home[patient]


def inner_splits(y: Flags, groups: Indices, rng: np.random.Generator) -> Iterator[tuple[Flags, Flags]]:
    """Training and validation rows within a training set. With a class in one patient, both are all of the rows."""
    folds = min(INNER_FOLDS, *patients_by_class(y, groups))
    if folds < 2:
        yield np.ones_like(y), np.ones_like(y)
        return
    assigned = assign_folds(y, groups, folds, rng)
    for fold in range(folds):
        yield assigned != fold, assigned == fold
