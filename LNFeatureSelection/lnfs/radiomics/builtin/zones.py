"""What follows from the links between neighbours of equal grey level: dependence and zones."""

import numpy as np

from lnfs.radiomics.builtin.lines import Counts

Links = list[tuple[Counts, Counts]]


def dependence(links: Links, voxels: int) -> Counts:
    """For each voxel, how many voxels around it share its grey level, itself included."""
    return sum((np.bincount(ends, minlength=voxels) for pair in links for ends in pair), np.ones(voxels, np.intp))


def zones(links: Links, ranks: Counts) -> tuple[Counts, Counts]:
    """The grey level and the size of each connected zone of one level.

    Every voxel points at the lowest-numbered one known to be in its zone, until no link joins two such roots.
    SciPy's ``connected_components`` gives the same, but building its sparse graph takes longer than all of this.
    """
    root = np.arange(len(ranks))
    while any(len(low) for low, _ in links):
        for low, high in links:
            np.minimum.at(root, high, low)
        while not np.array_equal(root, higher_up := root.take(root)):
            root = higher_up
        first, second = np.concatenate([_apart(root.take(low), root.take(high)) for low, high in links], axis=1)
        links = [(np.minimum(first, second), np.maximum(first, second))]
    sizes = np.bincount(root)
    roots = np.flatnonzero(sizes)
    return ranks[roots], sizes[roots]


def _apart(first: Counts, second: Counts) -> tuple[Counts, Counts]:
    differ = np.flatnonzero(first != second)
    return first.take(differ), second.take(differ)
