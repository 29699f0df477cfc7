"""Voxel values as grey levels."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lnfs.radiomics.limits import Unmeasurable
from lnfs.radiomics.options import MAX_GREY_LEVELS


def describe_bins(values: NDArray, options: Mapping[str, Any], image: str) -> str:
    """The range of the values and how it is divided, as the start of a sentence."""
    bins = f"{options['binCount']} bins" if options["binCount"] else f"a bin width of {options['binWidth']:g}"
    return f"In the {image} image its values run from {values.min():g} to {values.max():g}, which with {bins}"


def grey_levels(values: NDArray, options: Mapping[str, Any], image: str) -> NDArray[np.intp]:
    """Each value's bin, counted from 1. Bins of a fixed width start at a multiple of that width."""

    def refusal(outcome: str) -> Unmeasurable:
        return Unmeasurable("too many grey levels", f"{describe_bins(values, options, image)} {outcome}")

    too_fine = "leaves bins finer than the precision of its voxels."
    if options["binCount"]:
        try:
            edges = np.histogram_bin_edges(values, options["binCount"])[:-1]
        except ValueError as error:
            raise refusal(too_fine) from error
    else:
        low, high, width = values.min(), values.max(), options["binWidth"]
        count = np.floor(float(high) / width) - np.floor(float(low) / width) + 1
        if not count <= MAX_GREY_LEVELS:
            raise refusal(f"gives {count:,.0f} grey levels; the limit is {MAX_GREY_LEVELS:,}. Choose a wider bin.")
        if high + width == high:
            raise refusal(too_fine)
        edges = np.arange(low - low % width, high + 2 * width, width)
    return np.searchsorted(edges, values, side="right")
