"""What a run is asked to do."""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from lnfs.errors import InputError, check_whole_number
from lnfs.selection.chain import Chain
from lnfs.selection.names import PRESET_REPEATS, parse_selector, parse_selectors
from lnfs.selection.phase import Tuning
from lnfs.validation.settings import Validation

CURVE_SIZES = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50)
CURVE_FAMILIES = ("STABLEp", "SDAp", "RFEp")


def _names(given: str | Iterable[str] | None) -> tuple[str, ...]:
    parts = given.split(",") if isinstance(given, str) else given or ()
    return tuple(dict.fromkeys(filter(None, (str(part).strip() for part in parts))))


def curve_chain(family: str, size: int) -> Chain:
    """The member of a family such as ``SDAp``, ``SDA`` or ``SDA50GAp_HAFF`` that keeps ``size`` features."""
    name, marks = re.subn(r"(?i)p(?=_|$)|(?<=[a-oq-z])$", str(size), family, count=1)
    if not marks:
        raise InputError(f"A curve needs a selector with p for its size, such as SDAp; got {family!r}.")
    return parse_selector(name)


@dataclass(frozen=True)
class RunSettings:
    """The settings that decide a run's numbers."""

    selectors: tuple[Chain, ...]
    targets: tuple[str, ...] = ()
    validation: Validation = field(default_factory=Validation)
    curve: tuple[str, ...] = ()
    permutations: int = 0
    by: str = ""

    def __post_init__(self) -> None:
        check_whole_number("permutations", self.permutations, 0, 100_000)
        for family in self.curve:
            curve_chain(family, 1)
        if not self.validation.held_out and (self.curve or self.permutations or self.by):
            raise InputError("curve, permutations and by need held-out scores, which the paper protocol does not give.")

    @classmethod
    def create(
        cls,
        selectors: str | Iterable[Any] = "paper",
        target: str | Iterable[str] | None = None,
        protocol: str = Validation.protocol,
        folds: int = Validation.folds,
        repeats: int | None = None,
        seed: int = Validation.seed,
        curve: bool | str | Iterable[str] | None = None,
        permutations: int = 0,
        by: str | None = None,
        sda_ridge: float = Tuning.sda_ridge,
        population: int = Tuning.population,
        generations: int = Tuning.generations,
    ) -> Self:
        """Settings from what a user types. The defaults give 100 selections, or 25 for the quick preset."""
        if repeats is None:
            preset = selectors.strip().lower() if isinstance(selectors, str) else ""
            repeats = PRESET_REPEATS.get(preset, Validation.repeats) * (Validation.folds if protocol == "paper" else 1)
        return cls(
            parse_selectors(selectors),
            _names(str(target) if isinstance(target, int) else target),
            Validation(protocol, folds, repeats, seed, Tuning(sda_ridge, population, generations)),
            CURVE_FAMILIES if curve is True else _names(curve or None),
            permutations,
            by or "",
        )

    def to_json(self) -> dict[str, Any]:
        """The arguments of `create` that give these settings."""
        validation = asdict(self.validation)
        numbers = validation.pop("tuning") | validation | {"permutations": self.permutations}
        return {
            "selectors": [chain.name for chain in self.selectors],
            "target": list(self.targets),
            **{key: value.item() if hasattr(value, "item") else value for key, value in numbers.items()},
            "curve": list(self.curve),
            "by": self.by,
        }
