"""The built-in engine's entry, with the same interface as the pyradiomics engine."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lnfs.radiomics.builtin.cooccurrence import cooccurrence_features
from lnfs.radiomics.builtin.intensity import first_order_features
from lnfs.radiomics.builtin.lines import Lines
from lnfs.radiomics.builtin.shape import section_features, solid_features
from lnfs.radiomics.builtin.sizes import DEPENDENCE, RUNS, ZONES, ranked, size_features, tally
from lnfs.radiomics.builtin.tones import tone_features
from lnfs.radiomics.builtin.zones import dependence, zones


def shape_features(mask: NDArray[np.bool_], spacing: Sequence[float], names: Sequence[str]) -> Mapping[str, Any]:
    """The shape of a 3D mask or of a 2D section."""
    return (solid_features if mask.ndim == 3 else section_features)(mask, spacing)


class Node:
    """A mask whose intensity and texture can be measured in any number of images."""

    def __init__(self, mask: NDArray[np.bool_], spacing: Sequence[float]) -> None:
        self._mask, self._voxel = mask, math.prod(spacing)
        self._lines = cache(lambda fixed_axis: Lines(mask, fixed_axis))

    def features(
        self, image: NDArray, levels: NDArray[np.intp], wanted: Mapping[str, Sequence[str]], options: Mapping[str, Any]
    ) -> dict[str, Mapping[str, Any]]:
        """At least the wanted features, by class. ``levels`` holds the grey level of each voxel in the mask."""
        grey, ranks = ranked(levels)
        histogram = np.bincount(ranks)
        first_order = first_order_features(image[self._mask], histogram, options["voxelArrayShift"], self._voxel)
        if set(wanted) == {"firstorder"}:
            return {"firstorder": first_order}
        lines = self._lines(options["force2Ddimension"] if options["force2D"] else None)
        matches = lines.match(ranks, len(grey))
        lengths = np.flatnonzero(matches.runs.any(axis=(0, 1)))
        return {
            "firstorder": first_order,
            "glcm": cooccurrence_features(matches.pairs, grey),
            "gldm": size_features(*tally(ranks, dependence(matches.links, len(ranks)), len(grey)), grey, DEPENDENCE),
            "glrlm": size_features(matches.runs[:, :, lengths][lines.has_extent], lengths + 1, grey, RUNS),
            "glszm": size_features(*tally(*zones(matches.links, ranks), len(grey)), grey, ZONES),
            "ngtdm": tone_features(histogram, np.bincount(ranks, lines.departures(levels)), grey),
        }
