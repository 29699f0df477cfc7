"""A cohort: where each node's image and mask are."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Entry:
    """One row of a cohort: one segment of a mask file or, if ``segment`` is empty, all of them."""

    patient: str
    scan: str
    image: Path
    segmentation: Path
    segment: str = ""
    node_class: str = ""
    """Empty means the class stored in the segment."""
    place: str = ""
    """Where the row stands, for messages: ``cohort.csv, line 7``."""
    columns: dict[str, str] = field(default_factory=dict)
    """The row's other cells, by column name."""


@dataclass(frozen=True)
class Cohort:
    """The entries of a cohort table or of a folder of patients."""

    source: Path
    entries: tuple[Entry, ...]
    synthetic: bool = False
