"""Finding the images and masks in one patient's folder."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import SimpleITK as sitk

from lnfs.cohort.file_names import IMAGE_WORDS, MASK_WORDS, VISIT_WORDS, own_words
from lnfs.errors import InputError
from lnfs.imaging.dicom.files import is_slice, open_dicom, parsing
from lnfs.imaging.formats import file_format, read_header
from lnfs.imaging.volumes import read_volume

MAX_FILES = 100_000
"""In one patient's folder."""
_MOST_MASK_VALUES = 128


@dataclass(frozen=True)
class Found:
    """An image or a mask. DICOM files also say which series they are, or were drawn on."""

    path: Path
    is_mask: bool
    series: frozenset[str] = frozenset()
    frames: frozenset[str] = frozenset()
    """Frames of reference."""
    patient_id: str = ""


def is_hidden(name: str) -> bool:
    """Whether the system, not the user, put this file or folder there."""
    return name.startswith((".", "$")) or name in ("__MACOSX", "System Volume Information")


def survey(folder: Path) -> list[Found]:
    """Every image and mask in ``folder`` and below it."""
    groups = list(_file_groups(folder))
    found = [item for files in groups for item in _dicom_items([f for f in files if file_format(f) == "DICOM"])]
    volumes = [file for files in groups for file in files if file_format(file) != "DICOM"]
    named = {file: _is_mask_by_name(file, folder) for file in volumes}
    only_candidate = all(item.is_mask for item in found) and sum(not mask for mask in named.values()) == 1
    for file, is_mask in named.items():
        found.append(Found(file, (not only_candidate and _looks_like_mask(file)) if is_mask is None else is_mask))
    return found


def _file_groups(folder: Path) -> Iterator[list[Path]]:
    """The files of each folder, following links."""

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: {error.strerror}.") from error

    count, seen = 0, set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not is_hidden(name))
        count += len(names) + 1
        if count > MAX_FILES:
            raise InputError(f"{folder}: more than {MAX_FILES:,} files, which is the limit for one patient's folder.")
        yield [Path(parent, name) for name in sorted(names) if not is_hidden(name)]


def _dicom_items(files: list[Path]) -> list[Found]:
    masks, scans = [], {}
    for file in files:
        if not file.is_file() or (dataset := open_dicom(file)) is None:
            continue
        with parsing(file):
            patient = str(dataset.get("PatientID") or "")
            frames = frozenset(filter(None, [dataset.get("FrameOfReferenceUID")]))
            if dataset.get("Modality") in ("SEG", "RTSTRUCT"):
                references = [*dataset.get("ReferencedSeriesSequence", ())]
                for frame in dataset.get("ReferencedFrameOfReferenceSequence", ()):
                    frames |= set(filter(None, [frame.get("FrameOfReferenceUID")]))
                    for study in frame.get("RTReferencedStudySequence", ()):
                        references += study.get("RTReferencedSeriesSequence", ())
                series = frozenset(filter(None, (item.get("SeriesInstanceUID") for item in references)))
                masks.append(Found(file, True, series, frames, patient))
            elif is_slice(dataset) and dataset.SeriesInstanceUID not in scans:
                scans[dataset.SeriesInstanceUID] = file, frames, patient
    return masks + [
        Found(file if len(scans) > 1 else file.parent, False, frozenset([series]), frames, patient)
        for series, (file, frames, patient) in scans.items()
    ]


def _is_mask_by_name(file: Path, folder: Path) -> bool | None:
    """None where neither name nor header decides."""
    if file.name.lower().endswith(".seg.nrrd"):
        return True
    if file_format(file) == "NRRD" and "Segment0_ID" in read_header(file).notes:
        return True
    words = {word for word in own_words(file, folder) if not word.isdecimal()}
    if words & MASK_WORDS:
        return None if words & IMAGE_WORDS else True
    return False if words & IMAGE_WORDS and words <= IMAGE_WORDS | VISIT_WORDS else None


def _looks_like_mask(file: Path) -> bool:
    """A mask has a few values, all of them whole and none negative."""
    volume = read_volume(file)
    voxels = sitk.GetArrayViewFromImage(volume).ravel()
    if voxels.min() != 0:
        return bool(voxels.min() == voxels.max() == 1)
    values = np.unique(voxels[voxels != 0])
    return len(values) <= _MOST_MASK_VALUES and bool((values == np.round(values)).all())
