"""A cohort's rows, grouped so that each scan is read once, with what the cache knows of each."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from lnfs.cohort.entries import Entry
from lnfs.cohort.patients import patient_key
from lnfs.errors import InputError
from lnfs.extraction.cache import digest, recall
from lnfs.extraction.digests import image_digest, mask_digest
from lnfs.extraction.nodes import place_of, select_nodes
from lnfs.extraction.records import UNREADABLE_IMAGE, UNREADABLE_MASK, Failures, ScanRecord
from lnfs.imaging.segments import Problem, Segment, declared_segments, matching
from lnfs.progress import Progress

_HASHING_THREADS = 4


@dataclass(frozen=True)
class Source:
    """An image or mask file, as it was when the extraction began."""

    digest: str
    declared: tuple[Segment, ...] = ()
    problem: Problem | None = None


def image_source(path: Path) -> Source:
    """Identify a scan by its content."""
    try:
        return Source(image_digest(path))
    except InputError as error:
        return Source(digest(str(path)), problem=Problem(UNREADABLE_IMAGE, str(error)))


def _image_sources(paths: list[Path], progress: Progress) -> list[Source]:
    sources = []
    progress("Checking scans", 0, len(paths))
    # The threads silence pydicom's warnings by turns, and could leave them so.
    with warnings.catch_warnings(action="ignore"), ThreadPoolExecutor(_HASHING_THREADS) as threads:
        for source in threads.map(image_source, paths):  # leaving the loop cancels the rest
            sources.append(source)
            progress("Checking scans", len(sources), len(paths))
    return sources


def mask_source(path: Path) -> Source:
    """Identify a mask file by its content, and list the segments in its header."""
    try:
        declared = declared_segments(path)
        return Source(mask_digest(path, declared), tuple(declared))
    except InputError as error:
        return Source("", problem=Problem(UNREADABLE_MASK, str(error)))


@dataclass
class ScanWork:
    """One scan, under however many paths, and the rows that use it."""

    path: Path
    image: Source
    key: str
    """Its place in the cache."""
    record: ScanRecord
    entries: list[Entry] = field(default_factory=list)
    masks: dict[Path, Source] = field(default_factory=dict)
    failures: Failures = field(default_factory=dict)

    def failure(self, mask: Path) -> Problem | None:
        """Why no node of this mask file can be measured."""
        return self.image.problem or self.masks[mask].problem or self.failures.get(mask)

    def outcome_keys(self, mask: Path) -> dict[str, str]:
        """See `ScanRecord.masks`."""
        return self.record.masks.get(self.masks[mask].digest, {})

    def segments(self, mask: Path) -> list[Segment]:
        """The segments of a mask file: those that its header declares or else, once it is read, its values."""
        return list(self.masks[mask].declared) or self.unnamed(mask)

    def unnamed(self, mask: Path) -> list[Segment]:
        """The values in a mask file that its header does not declare."""
        declared = {segment.key for segment in self.masks[mask].declared}
        return [Segment.from_key(key) for key in self.outcome_keys(mask) if key not in declared]

    def missing(self) -> dict[Path, tuple[str, list[str]]]:
        """The mask files that have yet to be read, each with its digest and the segments to measure."""
        wanted: dict[Path, tuple[str, list[str]]] = {}
        for entry in self.entries:
            mask = entry.segmentation
            if self.failure(mask):
                continue
            source, keys = self.masks[mask], self.outcome_keys(mask)
            if source.digest not in self.record.masks or not all(
                keys.get(segment.key) for segment in matching(self.segments(mask), entry.segment)
            ):
                wanted.setdefault(mask, (source.digest, []))[1].append(entry.segment)
        return wanted

    def count_unlisted(self) -> int:
        """How many segments of the mask files no row asks for."""
        left = {(mask, segment.key) for mask in self.masks for segment in self.segments(mask)}
        for entry in self.entries:
            mask = entry.segmentation
            left -= {(mask, node.segment.key) for node in select_nodes(entry, self.segments(mask))}
        return len(left)

    def is_current(self) -> bool:
        """Whether the files still hold the voxels that they held at first."""
        return image_source(self.path).digest == self.image.digest and all(
            mask_source(path).digest == source.digest for path, source in self.masks.items()
        )


def group_scans(entries: Sequence[Entry], context: str, progress: Progress) -> dict[Path, ScanWork]:
    """Each image path's scan. Whatever the headers show to be wrong with the rows is refused here, before any work."""
    masks = {path: mask_source(path) for path in dict.fromkeys(entry.segmentation for entry in entries)}
    for entry in entries:
        select_nodes(entry, masks[entry.segmentation].declared)
    paths = list(dict.fromkeys(entry.image for entry in entries))
    by_content: dict[str, ScanWork] = {}
    scans = {}
    for path, image in zip(paths, _image_sources(paths, progress), strict=True):
        if image.digest not in by_content:
            stored = recall(key := digest(context, image.digest))
            record = ScanRecord.from_json(stored) if stored else ScanRecord()
            by_content[image.digest] = ScanWork(path, image, key, record)
        scans[path] = by_content[image.digest]
    for entry in entries:
        scans[entry.image].entries.append(entry)
        scans[entry.image].masks[entry.segmentation] = masks[entry.segmentation]
    check_owners((scans[entry.image].image.digest, entry.patient, entry) for entry in entries)
    return scans


def distinct(scans: Mapping[Path, ScanWork]) -> list[ScanWork]:
    """Each scan once, though copies of it have several paths."""
    return list({scan.key: scan for scan in scans.values()}.values())


def check_owners(uses: Iterable[tuple[str, str, Entry]]) -> None:
    """Refuse one image, known by a digest, under two patients: it would stand on both sides of a fold."""
    first: dict[str, tuple[str, Entry]] = {}
    for image, patient, entry in uses:
        if not (image and patient):
            continue
        owner, earlier = first.setdefault(image, (patient, entry))
        if patient_key(owner) != patient_key(patient):
            raise InputError(
                f"{place_of(entry)}: {entry.image} of patient {patient!r} is the same image as {earlier.image} of "
                f"patient {owner!r} ({place_of(earlier)}). Remove one, or give both the same patient."
            )
