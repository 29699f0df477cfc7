"""The feature table in memory."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

SHORT_AXIS = "short_axis_mm"


@dataclass(frozen=True)
class Exclusion:
    """A node or a column that was left out."""

    kind: Literal["node", "column"]
    name: str
    reason: str
    """A few fixed words with no identifier or path, so that a report can count by them: ``empty segment``."""
    detail: str = ""
    patient: str = ""
    scan: str = ""


@dataclass(frozen=True, eq=False)
class FeatureTable:
    """Features of n nodes. ``values`` has shape (n, len(names)) and holds NaN where a value is missing."""

    patients: tuple[str, ...]
    scans: tuple[str, ...]
    nodes: tuple[str, ...]
    classes: tuple[str, ...]
    """Empty text for a node without a class."""
    names: tuple[str, ...]
    values: NDArray[np.float64]
    short_axis: NDArray[np.float64] | None = None
    columns: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Other columns, as text. They are never features; results can be split by them."""
    excluded: tuple[Exclusion, ...] = ()
    notes: tuple[str, ...] = ()
    """Sentences for the user and the report, with no identifier or path."""
    extraction: dict[str, Any] | None = None
    """``engine``, ``settings`` and ``versions`` as JSON values, if the features were extracted here."""
    synthetic: bool = False

    def __len__(self) -> int:
        return len(self.patients)

    def take(self, rows: Sequence[int]) -> "FeatureTable":
        """The table of the given rows, in that order."""

        def pick(column: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(column[row] for row in rows)

        return replace(
            self,
            patients=pick(self.patients),
            scans=pick(self.scans),
            nodes=pick(self.nodes),
            classes=pick(self.classes),
            values=self.values[list(rows)],
            short_axis=None if self.short_axis is None else self.short_axis[list(rows)],
            columns={name: pick(column) for name, column in self.columns.items()},
        )
