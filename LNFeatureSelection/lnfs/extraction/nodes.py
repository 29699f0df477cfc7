"""Which segments a cohort's row means, and whose they are."""

from collections.abc import Sequence
from dataclasses import dataclass

from lnfs.cohort.classes import canonical_class
from lnfs.cohort.entries import Entry
from lnfs.cohort.patients import patient_key
from lnfs.errors import InputError
from lnfs.imaging.segments import Segment, matching

_LISTED = 12


@dataclass(frozen=True)
class Node:
    """A segment with what its row and its tag agree on."""

    entry: Entry
    segment: Segment
    patient: str
    scan: str
    node_class: str

    @property
    def place(self) -> str:
        """The row and the segment, for messages."""
        return f"{place_of(self.entry)}, segment {self.segment.name!r}"


def place_of(entry: Entry) -> str:
    """Where a row stands, or else its mask file."""
    return entry.place or str(entry.segmentation)


def list_segments(segments: Sequence[Segment]) -> str:
    """The first few segments, for a message."""
    more = f" and {len(segments) - _LISTED} more" if len(segments) > _LISTED else ""
    return ", ".join(map(str, segments[:_LISTED])) + more


def wanted_segment(entry: Entry, segments: Sequence[Segment]) -> str:
    """The text that chooses among ``segments``. The class of one named node must never go to its neighbours too."""
    by_node = len(segments) > 1 and (entry.node_class or matching(segments, entry.node))
    return entry.segment or (entry.node if by_node else "")


def select_nodes(entry: Entry, segments: Sequence[Segment]) -> list[Node]:
    """The nodes that ``entry`` means among the ``segments`` of its mask file; none if its segment is absent."""
    wanted = wanted_segment(entry, segments)
    chosen = matching(segments, wanted)
    if wanted.strip() and len(chosen) > 1:
        raise InputError(
            f"{place_of(entry)}: segment {wanted!r} matches {len(chosen)} segments of "
            f"{entry.segmentation.name}: {list_segments(chosen)}. Give an ID or name that only one has."
        )
    return [_node(entry, segment) for segment in chosen]


def _node(entry: Entry, segment: Segment) -> Node:
    tag = segment.tag
    listed, stored = canonical_class(entry.node_class), canonical_class(tag.node_class)
    for what, row, own, differ in (
        ("patient", entry.patient, tag.patient, patient_key(entry.patient) != patient_key(tag.patient)),
        ("class", listed, stored, listed != stored),
    ):
        if row and own and differ:
            raise InputError(
                f"{place_of(entry)}: the {what} is {row!r} here, but {own!r} in segment {segment.name!r} of "
                f"{entry.segmentation}. Correct one of the two."
            )
    return Node(entry, segment, entry.patient or tag.patient, entry.scan or tag.scan, listed or stored)
