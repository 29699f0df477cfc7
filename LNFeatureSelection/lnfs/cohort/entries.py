"""A cohort: where each node's image and mask are."""

from dataclasses import dataclass, field
from pathlib import Path

from lnfs.tables.feature_table import Exclusion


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
    node: str = ""
    """What the row calls its node. Without ``segment``, it chooses among the segments of a mask that has several."""


@dataclass(frozen=True)
class ScanFiles:
    """A scan and the mask files that belong to it, if any."""

    patient: str
    scan: str
    image: Path
    masks: tuple[Path, ...] = ()


@dataclass(frozen=True)
class Cohort:
    """The entries of a cohort table or of a folder of patients."""

    source: Path
    entries: tuple[Entry, ...]
    synthetic: bool = False
    unsegmented: tuple[ScanFiles, ...] = ()
    """Scans that have no segmentation yet."""
    skipped: tuple[str, ...] = ()
    """Sub-folders in which no image was found."""

    def exclusions(self) -> tuple[Exclusion, ...]:
        """One exclusion for each scan without a segmentation and each folder without an image."""
        return (
            *(Exclusion("node", "", "scan not segmented", "", scan.patient, scan.scan) for scan in self.unsegmented),
            *(Exclusion("node", "", "folder without an image", patient=name) for name in self.skipped),
        )

    def pairing(self) -> list[str]:
        """Which masks go with which image, one line for each scan, for the user to check before a run."""
        folder = self.source if self.source.is_dir() else self.source.parent

        def short(path: Path) -> str:
            return (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()

        masks: dict[tuple[str, Path], dict[str, None]] = {(s.patient, s.image): {} for s in self.unsegmented}
        for entry in self.entries:
            masks.setdefault((entry.patient, entry.image), {})[short(entry.segmentation)] = None
        return [
            f"{patient}: {short(image)} with {', '.join(names) or 'no segmentation'}"
            for (patient, image), names in sorted(masks.items())
        ] + [f"{name}: no image found" for name in self.skipped]
