"""The settings of a validation."""

from dataclasses import dataclass, field

from lnfs.errors import InputError, check_whole_number
from lnfs.selection.phase import Tuning

PROTOCOLS = ("grouped", "paper")


@dataclass(frozen=True)
class Validation:
    """``grouped``: ``folds`` x ``repeats`` selections, on other patients. ``paper``: ``repeats`` on all nodes."""

    protocol: str = "grouped"
    folds: int = 5
    repeats: int = 20
    seed: int = 0
    tuning: Tuning = field(default_factory=Tuning)

    def __post_init__(self) -> None:
        if self.protocol not in PROTOCOLS:
            raise InputError(f"protocol must be {' or '.join(PROTOCOLS)}; got {self.protocol!r}.")
        check_whole_number("folds", self.folds, 2, 1000)
        check_whole_number("repeats", self.repeats, 1, 1000)
        check_whole_number("seed", self.seed, 0, 2**63 - 1)

    @property
    def held_out(self) -> bool:
        """Whether there are held-out scores, or apparent ones only."""
        return self.protocol == "grouped"
