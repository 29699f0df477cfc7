"""What is known about one scan under one set of settings. It holds no names, so it can be cached."""

from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lnfs.imaging.segments import Problem

UNREADABLE_IMAGE = "unusable image file"
UNREADABLE_MASK = "unusable mask file"
Failures = dict[Path, Problem]
"""By mask file, why none of its nodes was measured. These name files and may pass, so they are never cached."""


@dataclass(frozen=True, eq=False)
class Measured:
    """One node's values."""

    names: tuple[str, ...]
    values: NDArray[np.float64]
    short_axis: float
    flags: dict[str, str]
    """Detail by kind of flag."""


@dataclass
class ScanRecord:
    """Grows as masks are added and edited; whatever it holds already is not computed again."""

    fingerprint: str = ""
    """Equal for the same voxels in any format and orientation."""
    spacing: list[float] = field(default_factory=list)
    masks: dict[str, dict[str, str]] = field(default_factory=dict)
    """By mask digest and `Segment.key`, the key in `outcomes`; empty for a segment that nobody has asked for."""
    outcomes: dict[str, Measured | Problem] = field(default_factory=dict)
    """By a digest of the node's voxels on the image's grid."""

    def to_json(self) -> dict[str, Any]:
        """As JSON values."""
        outcomes = {
            key: each if isinstance(each, Problem) else vars(each) | {"values": each.values.tolist()}
            for key, each in self.outcomes.items()
        }
        return vars(self) | {"outcomes": outcomes}

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> "ScanRecord":
        """Undo `to_json`."""
        outcomes = {key: _outcome(each) for key, each in content["outcomes"].items()}
        return cls(content["fingerprint"], content["spacing"], content["masks"], outcomes)


def _outcome(content: Any) -> Measured | Problem:
    if not isinstance(content, dict):
        return Problem(*content)
    names, values = _shared(tuple(content["names"])), np.array(content["values"], float)
    return Measured(names, values, content["short_axis"], content["flags"])


@lru_cache(maxsize=4)
def _shared(names: tuple[str, ...]) -> tuple[str, ...]:
    """One copy of the feature names for all nodes."""
    return names
