"""The segments that a mask file declares, from its header alone."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lnfs.cohort.tags import TAG_KEY, NodeTag
from lnfs.imaging.formats import damaged, file_format, read_header

if TYPE_CHECKING:
    import SimpleITK as sitk

WHOLE_LAYER = 0
"""The value of a segment that has its layer to itself, as before Slicer 4.11."""


class Problem(NamedTuple):
    """Why a node cannot be measured. Neither text holds a name or a path."""

    reason: str
    detail: str


EMPTY = Problem("empty segment", "It has no voxels.")
UNDECLARED = Problem("undeclared mask value", "Some voxels have this value, but it belongs to no segment.")


@dataclass(frozen=True)
class Segment:
    """One structure of a mask file."""

    id: str
    name: str
    value: int
    """Its mask value, or its number in a DICOM file."""
    layer: int = 0
    tag: NodeTag = field(default_factory=NodeTag)
    mask: "sitk.Image | None" = None
    """A 0/1 crop on the file's own grid. None if the voxels were not read, or if there is a `problem`."""
    problem: Problem | None = None
    color: tuple[float, ...] = (0.5, 0.68, 0.5)
    other_tags: dict[str, str] = field(default_factory=dict)
    """Slicer's and other modules' tags, kept so that a file can be written back."""

    @classmethod
    def unnamed(cls, value: int, layer: int = 0) -> "Segment":
        """A segment known only by its value."""
        name = f"{value} in layer {layer}" if layer else str(value)
        return cls(name, name, value, layer)

    @classmethod
    def from_key(cls, key: str) -> "Segment":
        """The unnamed segment with this `key`."""
        return cls.unnamed(*map(int, key.split("/")))

    @property
    def key(self) -> str:
        """Where the voxels are in the file. Renaming or labelling a segment does not change it."""
        return f"{self.value}/{self.layer}"

    def __str__(self) -> str:
        return self.id if self.name == self.id else f"{self.name!r} (ID {self.id}, value {self.value or 1})"


def undeclared(value: int, layer: int = 0) -> Segment:
    """Stands for voxels that no segment of the header claims."""
    return replace(Segment.unnamed(value, layer), problem=UNDECLARED)


def declared_segments(path: Path) -> list[Segment]:
    """The segments that the header lists, without voxels. A plain label map lists none."""
    kind = file_format(path)
    if kind == "DICOM":
        from lnfs.imaging.dicom.files import declared_structures

        return declared_structures(path)
    notes = read_header(path).notes if kind == "NRRD" else {}
    indices = takewhile(lambda index: f"Segment{index}_ID" in notes, count())
    segments = [_slicer_segment(path, notes, index) for index in indices]
    if len({segment.key for segment in segments}) < len(segments):
        raise damaged(path, "two segments have the same layer and label value")
    return segments


def _slicer_segment(path: Path, notes: dict[str, str], index: int) -> Segment:
    def note(key: str, default: object = "") -> str:
        return notes.get(f"Segment{index}_{key}") or str(default)

    name = note("Name", note("ID"))
    try:
        value = int(note("LabelValue", WHOLE_LAYER))
        layer = int(note("Layer", index if value == WHOLE_LAYER else 0))
        color = tuple(map(float, note("Color").split())) or Segment.color
    except ValueError as error:
        raise damaged(path, f"the layer, label value or colour of segment {name!r} is not a number") from error
    tags = dict(tag.partition(":")[::2] for tag in note("Tags").split("|") if tag)
    tag = NodeTag.decode(tags.pop(TAG_KEY, ""), f"{path}, segment {name!r}")
    return Segment(note("ID"), name, value, layer, tag, color=color, other_tags=tags)


def matching(segments: Sequence[Segment], text: str) -> list[Segment]:
    """The segments whose ID, name or mask value is ``text``; all of them for empty text."""
    if not (text := text.strip()):
        return list(segments)
    number = text.removesuffix(".0").lstrip("0")  # as spreadsheets and pandas write it
    exact = [each for each in segments if text in (each.id, each.name.strip()) or number == str(each.value or 1)]
    return exact or [each for each in segments if text.casefold() in (each.id.casefold(), each.name.strip().casefold())]
