"""A colour for each class, from Okabe and Ito's palette for colour-blind readers."""

from collections.abc import Sequence

from lnfs.cohort.classes import ECS, NON_PATHOLOGIC, PATHOLOGIC

Colour = tuple[float, float, float]

_FIXED = {"": "FFFFCC", NON_PATHOLOGIC: "56B4E9", PATHOLOGIC: "E69F00", ECS: "CC79A7"}
_SPARE = ("0072B2", "D55E00", "009E73", "F0E442")


def class_colour(name: str, classes: Sequence[str]) -> Colour:
    """Red, green and blue, from 0 to 1. The paper's classes, and no class at all, always have the same colour."""
    code = _FIXED.get(name)
    if code is None:
        free = [*_SPARE, *(code for fixed, code in _FIXED.items() if fixed and fixed not in classes)]
        code = free[[other for other in (*classes, name) if other not in _FIXED].index(name) % len(free)]
    red, green, blue = bytes.fromhex(code)
    return red / 255, green / 255, blue / 255
