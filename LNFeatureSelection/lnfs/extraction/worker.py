"""Measuring the nodes of one scan. This is the task that a worker runs; it writes no file."""

import hashlib
from collections.abc import Mapping, Sequence
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
import SimpleITK as sitk

from lnfs.errors import InputError
from lnfs.extraction.cache import digest
from lnfs.extraction.records import UNREADABLE_IMAGE, UNREADABLE_MASK, Failures, Measured, ScanRecord
from lnfs.imaging.grid import Grid
from lnfs.imaging.images import read_image
from lnfs.imaging.inspect import Inspection, inspect_mask
from lnfs.imaging.masks import read_segments
from lnfs.imaging.segments import Problem, Segment, matching
from lnfs.radiomics.measure import Scan, Unmeasurable, describe_engine
from lnfs.radiomics.settings import ExtractionSettings

_FINGERPRINT_SIDE = 128


def measure_scan(
    path: Path, masks: Mapping[Path, tuple[str, Sequence[str]]], extraction: dict[str, Any], record: ScanRecord
) -> tuple[ScanRecord, Failures]:
    """Add to ``record`` what it lacks. ``masks`` gives each mask file's digest and the segments that are asked for."""
    settings = ExtractionSettings.from_json(extraction["settings"] | {"engine": extraction["engine"]})
    if (versions := describe_engine(settings)["versions"]) != extraction["versions"]:
        raise InputError(f"A worker has other libraries ({versions}) than this process ({extraction['versions']}).")
    try:
        image = read_image(path)
    except (InputError, MemoryError) as error:
        return record, dict.fromkeys(masks, _failure(UNREADABLE_IMAGE, path, error))
    grid = Grid.of(image)
    record.fingerprint, record.spacing = _fingerprint(image, grid), grid.spacing[grid.patient_axes()].tolist()
    scan, failures = Scan(image, settings), {}
    for mask, (mask_digest, wanted) in masks.items():
        try:
            segments = read_segments(mask, image)
        except (InputError, MemoryError) as error:
            failures[mask] = _failure(UNREADABLE_MASK, mask, error)
            continue
        asked = {segment.key for text in wanted for segment in matching(segments, text)}
        try:
            added = {each.key: _add(each, image, scan, record) for each in segments if each.key in asked}
        except MemoryError:
            failures[mask] = _out_of_memory(mask)
        else:
            record.masks.setdefault(mask_digest, {each.key: "" for each in segments}).update(added)
    return record, failures


def _failure(reason: str, path: Path, error: Exception) -> Problem:
    return _out_of_memory(path) if isinstance(error, MemoryError) else Problem(reason, str(error))


def _out_of_memory(path: Path) -> Problem:
    return Problem("out of memory", f"{path}: there is too little memory for it. Use fewer jobs.")


def _fingerprint(image: sitk.Image, grid: Grid) -> str:
    voxels = grid.axial_view(sitk.GetArrayViewFromImage(image))
    sample = voxels[tuple(slice(None, None, ceil(length / _FINGERPRINT_SIDE)) for length in voxels.shape)]
    return digest(voxels.shape, hashlib.sha256(sample.astype(np.float32).tobytes()).hexdigest())


def _add(segment: Segment, image: sitk.Image, scan: Scan, record: ScanRecord) -> str:
    """Record the outcome for a segment, unless those voxels have one, and return its key."""
    try:
        node = Inspection(problem=segment.problem) if segment.mask is None else inspect_mask(segment.mask, image)
    except InputError as error:
        node = Inspection(problem=Problem("too many voxels", str(error)))
    if node.problem or node.mask is None:
        assert node.problem
        record.outcomes[key := digest(node.problem)] = node.problem
        return key
    voxels = hashlib.sha256(sitk.GetArrayViewFromImage(node.mask).data).hexdigest()
    key = digest(node.start, node.mask.GetSize(), voxels)
    if key not in record.outcomes:
        try:
            found = scan.measure(node.mask)
        except Unmeasurable as error:
            record.outcomes[key] = Problem(error.reason, error.detail)
        else:
            values = np.array(list(found.features.values()), float)
            record.outcomes[key] = Measured(tuple(found.features), values, node.short_axis_mm, node.flags | found.flags)
    return key
