"""Copying scans into a study. The originals are only read."""

import hashlib
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np
import SimpleITK as sitk

from lnfs.cohort.classes import NODE_CLASSES
from lnfs.cohort.entries import Entry
from lnfs.cohort.read import SYNTHETIC_MARK, read_cohort
from lnfs.cohort.study import Study, StudyScan, checked_patient, unused
from lnfs.cohort.study_saving import set_aside
from lnfs.cohort.tags import NodeTag
from lnfs.errors import InputError
from lnfs.extraction.nodes import list_segments, place_of, select_nodes
from lnfs.files import PathLike, replacing
from lnfs.imaging.formats import file_format, read_header
from lnfs.imaging.images import read_image
from lnfs.imaging.masks import read_segments
from lnfs.imaging.segments import EMPTY, Segment
from lnfs.imaging.write import write_image, write_segments
from lnfs.progress import Progress, silent
from lnfs.tables.roles import role_of
from lnfs.tables.words import counted, listed


@dataclass(frozen=True)
class NewScan:
    """A scan that can be added. Nothing is read until then."""

    patient: str
    scan: str
    image: Callable[[], sitk.Image]
    segments: Callable[[sitk.Image], list[Segment]]
    file: Path | None = None
    """The file that ``image`` reads, if there is one."""
    columns: dict[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    """Sentences on what does not come along from its source."""
    synthetic: bool = False


@dataclass
class Added:
    """What became of the scans."""

    keys: list[str] = field(default_factory=list)
    present: int = 0
    """Scans left out because the study has that image already."""
    notes: list[str] = field(default_factory=list)
    """A sentence for each scan that failed, and for anything else that did not come along."""

    def __str__(self) -> str:
        present = f" {counted(self.present, 'scan')} already in the study: left as they are." if self.present else ""
        return "\n".join([f"Added {counted(len(self.keys), 'scan')}.{present}", *self.notes])


def scans_in(source: PathLike) -> list[NewScan]:
    """The scans of a cohort table, a folder of patients or another study, with or without masks."""
    cohort = read_cohort(source)
    rows: dict[tuple[str, str, Path], list[Entry]] = {}
    for entry in cohort.entries:
        rows.setdefault((entry.patient, entry.scan, entry.image), []).append(entry)
    for bare in cohort.unsegmented:
        rows.setdefault((bare.patient, bare.scan, bare.image), [])
    if any(not patient for patient, _, _ in rows):
        raise InputError(f"{cohort.source}: no patient column. Add one: it keeps a patient's nodes in one fold.")
    skipped = [f"No image was found in {listed(cohort.skipped)}."] if cohort.skipped else []
    scans = []
    for (patient, scan, image), entries in rows.items():
        cells = {name: cell for entry in entries for name, cell in entry.columns.items() if cell}
        kept = {
            name: cell
            for name, cell in cells.items()
            if not role_of(name) and all(entry.columns[name] == cell for entry in entries)
        }
        unkept = [
            f"The column {name!r} was not copied: a study has one row a scan." for name in cells if name not in kept
        ]
        readers = partial(read_image, image), partial(segments_of, entries)
        scans.append(NewScan(patient, scan, *readers, image, kept, (*skipped, *unkept), cohort.synthetic))
    return scans


def segments_of(entries: Sequence[Entry], image: sitk.Image) -> list[Segment]:
    """The segments that the rows of one scan mean, each with its class and an ID of its own."""
    files = {path: read_segments(path, image) for path in dict.fromkeys(entry.segmentation for entry in entries)}
    chosen: dict[tuple[Path, str], Segment] = {}
    for entry in entries:
        found = files[entry.segmentation]
        nodes = select_nodes(entry, found)
        if entry.segment and not nodes:
            raise InputError(f"{place_of(entry)}: no segment {entry.segment!r}. The mask has {list_segments(found)}.")
        for node in nodes:
            segment, key = node.segment, (entry.segmentation, node.segment.key)
            if key in chosen:
                raise InputError(f"{node.place}: listed twice. Keep one row for it.")
            name = segment.name
            if name == str(segment.value):
                name = f"{entry.segmentation.name.partition('.')[0]} {name}" if len(files) > 1 else f"Node {name}"
            segment_id = unused(segment.id, (other.id for other in chosen.values()))
            chosen[key] = replace(segment, id=segment_id, name=name, tag=NodeTag(node.node_class))
    return list(chosen.values())


def add_scans(study: Study, scans: Sequence[NewScan], progress: Progress = silent) -> Added:
    """Copy ``scans`` into ``study``, one at a time, so that an interrupted call can simply be repeated.

    A scan that cannot be read is reported and the rest go on.
    """
    added = Added()
    study.refresh()
    fresh = not study.scans and study.classes == NODE_CLASSES
    classes: set[str] = set()
    for done, scan in enumerate(scans):
        progress("Copying scans", done, len(scans))
        try:
            classes |= {segment.tag.node_class for segment in _add(study, scan, added)}
        except InputError as error:
            added.notes.append(f"Not added: {scan.patient}, {scan.scan}. {error}")
    progress("Copying scans", len(scans), len(scans))
    classes.discard("")
    if fresh and len(classes) > 1 and classes.isdisjoint(NODE_CLASSES):
        study.set_classes(sorted(classes))
    added.notes += dict.fromkeys(note for scan in scans for note in scan.notes)
    return added


def _add(study: Study, scan: NewScan, added: Added) -> list[Segment]:
    checked_patient(scan.patient, "Patient")
    image = scan.image()
    key = _key(image)
    study.refresh()
    if key in study.scans:
        added.present += 1
        if (known := study.scans[key]).patient != scan.patient or key in added.keys:
            added.notes.append(f"{scan.patient}, {scan.scan} has the same image as {known.patient}, {known.scan}.")
        return []
    segments = scan.segments(image)
    if scan.synthetic:
        (study.folder / SYNTHETIC_MARK).write_text("This study holds synthetic scans.\n", "utf-8")
    stored = _store_image(study.folder / "images" / key, scan.file, image)
    if (path := study.segmentation(key)).exists():
        set_aside(path, path.read_bytes())
    write_segments(path, segments, image)
    study.add(StudyScan(key, scan.patient, scan.scan, stored.relative_to(study.folder).as_posix(), scan.columns))
    added.keys.append(key)
    for segment in segments:
        if segment.problem and segment.problem != EMPTY:
            added.notes.append(f"{scan.patient}, {scan.scan}: {segment.name!r} is empty. {segment.problem.detail}")
    return segments


def _key(image: sitk.Image) -> str:
    """A name from the voxels: it reveals no patient, and is the same when a scan is added twice."""
    digest = hashlib.sha256(np.rint([*image.GetSize(), *image.GetOrigin()]).astype("<i8").tobytes())
    digest.update(sitk.GetArrayViewFromImage(image).data)
    return digest.hexdigest()[:12]


def _store_image(stem: Path, file: Path | None, image: sitk.Image) -> Path:
    """Copy a file that stands alone and that Slicer reads as it is; convert anything else to NRRD."""
    kind = file_format(file) if file else None
    if file and (kind == "NIfTI" or (kind == "NRRD" and read_header(file).data == file)):
        suffix = next((end for end in (".nii.gz", ".nii") if file.name.lower().endswith(end)), ".nrrd")
        with replacing(stem.with_suffix(suffix)) as temporary:
            shutil.copyfile(file, temporary)
        return stem.with_suffix(suffix)
    write_image(stem.with_suffix(".nrrd"), image)
    return stem.with_suffix(".nrrd")
