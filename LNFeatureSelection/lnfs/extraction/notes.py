"""What the user should know about an extraction, in sentences without identifiers."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

VOXEL_SIZES_DIFFER = "The scans differ in voxel size"
_SAME_SIZE = 1.01
_PHRASES = {
    "fragmented": "several separate parts, measured as one object",
    "single slice": "only one slice, so shape and texture across slices say little",
    "single grey level": "a single grey level, and so no texture; a smaller bin width gives more",
    "undefined features": "features that are undefined and left missing",
}


def flag_notes(flags: Sequence[Mapping[str, str]]) -> list[str]:
    """How many nodes carry each flag."""
    return [
        f"{count:,} of {len(flags):,} nodes {'has' if count == 1 else 'have'} {_PHRASES.get(kind, kind)}."
        for kind, count in Counter(kind for each in flags for kind in each).items()
    ]


def shared_class_notes(nodes_by_row: Iterable[int]) -> list[str]:
    """A note if a row with a class names no segment of a mask that holds several."""
    count = sum(nodes > 1 for nodes in nodes_by_row)
    return [f"Cohort rows that name no segment, and so gave one class to several nodes: {count:,}."] * (count > 0)


def unlisted_notes(count: int) -> list[str]:
    """A note if the mask files hold segments that the cohort does not ask for."""
    return [f"Segments in the mask files that no row of the cohort names were not measured: {count:,}."] * (count > 0)


def voxel_size_notes(spacings: Sequence[Sequence[float]], resampled: Sequence[float] | None) -> list[str]:
    """A note if voxel sizes differ along an axis that is not ``resampled``."""
    sizes = np.where(resampled or 0, resampled or 0, spacings)
    if (sizes.max(axis=0) <= _SAME_SIZE * sizes.min(axis=0)).all():
        return []
    within, between = (
        " to ".join(dict.fromkeys((f"{part.min():.3g}", f"{part.max():.3g}"))) for part in (sizes[:, :2], sizes[:, 2])
    )
    return [
        f"{VOXEL_SIZES_DIFFER}: {within} mm within axial slices and {between} mm between them. Texture depends on "
        "voxel size, so consider resampling to one size (in the extraction settings, or with --resample 1)."
    ]
