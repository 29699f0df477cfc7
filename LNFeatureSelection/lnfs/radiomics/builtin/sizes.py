"""Features of the three matrices that count things by grey level and size: runs, zones and dependence."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lnfs.radiomics.builtin.cooccurrence import averaged
from lnfs.radiomics.builtin.intensity import entropy


class Words(NamedTuple):
    """How one matrix names the statistics that all three share."""

    small: str
    large: str
    item: str
    size: str
    suffix: str


RUNS = Words("ShortRun", "LongRun", "Run", "RunLength", "Run")
ZONES = Words("SmallArea", "LargeArea", "Zone", "SizeZone", "Zone")
DEPENDENCE = Words("SmallDependence", "LargeDependence", "Dependence", "Dependence", "")


def tally(ranks: NDArray[np.intp], sizes: NDArray[np.intp], levels: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """A matrix of shape (1, levels, sizes that occur) that counts the items, and those sizes."""
    found, column = ranked(sizes)
    counts = np.bincount(ranks * len(found) + column, minlength=levels * len(found))
    return counts.reshape(1, levels, -1), found


def ranked(values: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The distinct whole numbers in order, and each value's place among them."""
    occurs = np.bincount(values) > 0
    return np.flatnonzero(occurs), (occurs.cumsum() - 1).take(values)


def size_features(
    counts: NDArray[np.intp], sizes: NDArray[np.intp], grey: NDArray[np.intp], words: Words
) -> dict[str, float]:
    """From counts of shape (directions, levels, sizes), the size of each column and the grey level of each row."""
    total = counts.sum(axis=(1, 2))
    shares = counts / total[:, None, None]
    level, size = grey.astype(float), sizes.astype(float)
    by_level, by_size = shares.sum(axis=2), shares.sum(axis=1)
    dark, bright, small, large = level**-2, level**2, size**-2, size**2
    small_by_level, large_by_level = shares @ small, shares @ large
    level_evenness, size_evenness = np.vecdot(by_level, by_level), np.vecdot(by_size, by_size)
    mean_size = by_size @ size
    return averaged(
        {
            "GrayLevelNonUniformity": level_evenness * total,
            "GrayLevelNonUniformityNormalized": level_evenness,
            "GrayLevelVariance": np.vecdot(by_level, (level - (by_level @ level)[:, None]) ** 2),
            f"{words.size}NonUniformity": size_evenness * total,
            f"{words.size}NonUniformityNormalized": size_evenness,
            f"{words.item}Entropy": entropy(shares.reshape(len(shares), len(level) * len(size))),
            f"{words.item}Percentage": 1 / mean_size,
            f"{words.item}Variance": np.vecdot(by_size, (size - mean_size[:, None]) ** 2),
            f"LowGrayLevel{words.suffix}Emphasis": by_level @ dark,
            f"HighGrayLevel{words.suffix}Emphasis": by_level @ bright,
            f"{words.small}Emphasis": by_size @ small,
            f"{words.large}Emphasis": by_size @ large,
            f"{words.small}LowGrayLevelEmphasis": small_by_level @ dark,
            f"{words.small}HighGrayLevelEmphasis": small_by_level @ bright,
            f"{words.large}LowGrayLevelEmphasis": large_by_level @ dark,
            f"{words.large}HighGrayLevelEmphasis": large_by_level @ bright,
        }
    )
