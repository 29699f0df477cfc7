"""Turning what was measured into the feature table, in the cohort's order."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lnfs.cohort.classes import check_classes
from lnfs.cohort.entries import Cohort, Entry
from lnfs.cohort.patients import unify
from lnfs.errors import InputError
from lnfs.extraction.nodes import Node, list_segments, select_nodes
from lnfs.extraction.notes import flag_notes, shared_class_notes, unlisted_notes, voxel_size_notes
from lnfs.extraction.records import Measured
from lnfs.extraction.scans import ScanWork, check_owners, distinct
from lnfs.imaging.segments import EMPTY, UNDECLARED, Problem
from lnfs.tables.feature_table import Exclusion, FeatureTable


class _Row(NamedTuple):
    node: Node
    name: str
    measured: Measured
    scan: ScanWork


def build_table(cohort: Cohort, scans: Mapping[Path, ScanWork], extraction: dict[str, Any]) -> FeatureTable:
    """One row for each node that was measured, and one exclusion for each other."""
    found = [each for entry in cohort.entries for each in _results(entry, scans[entry.image])]
    rows = [each for each in found if isinstance(each, _Row)]
    excluded = [each for each in found if isinstance(each, Exclusion)]
    excluded += [each for scan in distinct(scans) for each in _undeclared(scan)]
    excluded += cohort.exclusions()
    if not rows:
        raise _nothing_measured(cohort, excluded)
    check_owners((row.scan.record.fingerprint, row.node.patient, row.node.entry) for row in rows)
    _check_listed_once(rows)
    classes = tuple(row.node.node_class for row in rows)
    check_classes(classes, [row.node.place for row in rows])
    names = rows[0].measured.names
    if odd := next((row for row in rows if row.measured.names != names), None):
        raise InputError(f"{odd.node.place}: these settings give it other features than {rows[0].node.place}.")
    return FeatureTable(
        patients=unify([row.node.patient for row in rows]),
        scans=tuple(row.node.scan for row in rows),
        nodes=tuple(row.name for row in rows),
        classes=classes,
        names=names,
        values=np.array([row.measured.values for row in rows]),
        short_axis=np.array([row.measured.short_axis for row in rows]),
        columns=_columns(rows),
        excluded=tuple(excluded),
        notes=(
            *flag_notes([row.measured.flags for row in rows]),
            *shared_class_notes(Counter(id(row.node.entry) for row in rows if row.node.entry.node_class).values()),
            *unlisted_notes(sum(scan.count_unlisted() for scan in distinct(scans))),
            *voxel_size_notes([row.scan.record.spacing for row in rows], extraction["settings"]["spacing"]),
        ),
        extraction=extraction,
        synthetic=cohort.synthetic,
    )


def _results(entry: Entry, scan: ScanWork) -> Iterator[_Row | Exclusion]:
    mask = entry.segmentation
    failure, segments = scan.failure(mask), scan.segments(mask)
    nodes = select_nodes(entry, segments)
    for node in nodes:
        key = scan.outcome_keys(mask).get(node.segment.key, "")
        outcome = failure or scan.record.outcomes[key]
        name = _name(node, scan)
        if isinstance(outcome, Problem):
            yield Exclusion("node", name, *outcome, node.patient, node.scan)
        else:
            yield _Row(node, name, outcome, scan)
    if not nodes:
        absent = Problem("segment not found", f"{mask} holds only: {list_segments(segments)}.")
        problem = failure or (absent if segments else Problem(EMPTY.reason, f"{mask} holds no segment."))
        yield Exclusion("node", entry.segment or entry.node or mask.name, *problem, entry.patient, entry.scan)


def _name(node: Node, scan: ScanWork) -> str:
    """A label map names no segments, so the row does or, where a scan has several such files, the file's name."""
    segment, entry, mask = node.segment, node.entry, node.entry.segmentation
    if scan.masks[mask].declared:
        return segment.name
    if entry.node and (entry.segment or len(scan.outcome_keys(mask)) == 1):
        return entry.node
    if len(scan.masks) == 1:
        return segment.name
    stem = Path(mask.name.removesuffix(".gz")).stem
    return stem if len(scan.outcome_keys(mask)) == 1 else f"{stem} {segment.name}"


def _undeclared(scan: ScanWork) -> Iterator[Exclusion]:
    for mask, entry in {entry.segmentation: entry for entry in scan.entries}.items():
        for segment in scan.unnamed(mask) if scan.masks[mask].declared else ():
            detail = f"{mask}: {UNDECLARED.detail}"
            yield Exclusion("node", f"value {segment.name}", UNDECLARED.reason, detail, entry.patient, entry.scan)


def _check_listed_once(rows: list[_Row]) -> None:
    first: dict[tuple[str, str], _Row] = {}
    for row in rows:
        voxels = row.scan.outcome_keys(row.node.entry.segmentation)[row.node.segment.key]
        earlier = first.setdefault((row.scan.record.fingerprint, voxels), row)
        if earlier is not row:
            raise InputError(
                f"{row.node.place}: the same voxels of the same image as {earlier.node.place}. List each node once."
            )


def _columns(rows: list[_Row]) -> dict[str, tuple[str, ...]]:
    columns = {
        "segment_id": tuple(row.node.segment.id for row in rows),
        "flags": tuple(" ".join(f"{kind}: {detail}" for kind, detail in row.measured.flags.items()) for row in rows),
    }
    for name in dict.fromkeys(name for row in rows for name in row.node.entry.columns):
        own = f"{name} (cohort)" if name in columns else name
        columns[own] = tuple(row.node.entry.columns.get(name, "") for row in rows)
    return columns


def _nothing_measured(cohort: Cohort, excluded: list[Exclusion]) -> InputError:
    if not excluded:
        return InputError(f"{cohort.source}: lists no nodes.")
    counts = "; ".join(f"{reason}: {count}" for reason, count in Counter(each.reason for each in excluded).items())
    return InputError(f"{cohort.source}: no node could be measured ({counts}). {describe_exclusion(excluded[0])}")


def describe_exclusion(exclusion: Exclusion) -> str:
    """One line that names the node and the cause."""
    who = ", ".join(filter(None, (exclusion.patient, exclusion.scan, exclusion.name)))
    return f"{who}: {exclusion.reason}. {exclusion.detail}".rstrip()
