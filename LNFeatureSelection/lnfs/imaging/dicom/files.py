"""Opening DICOM files, and telling which of a folder's files make up a series."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pydicom
from pydicom.dataset import FileDataset

from lnfs.errors import InputError
from lnfs.imaging.formats import damaged, opening
from lnfs.imaging.segments import Segment

FRAME_OF_REFERENCE = "0020|0052"
"""The key under which an image read from DICOM keeps its frame of reference."""

_NOT_SCANS = ("SEG", "RTSTRUCT", "RTDOSE", "RTIMAGE", "RTPLAN")


@contextmanager
def parsing(path: Path) -> Iterator[None]:
    """Name the file when pydicom fails on it. It parses values on first use and raises errors of many kinds."""
    with warnings.catch_warnings(action="ignore"):
        try:
            yield
        except (InputError, MemoryError):
            raise
        except Exception as error:
            raise damaged(path, f"it is cut short or damaged ({str(error)[:200].rstrip('.')})") from error


def open_dicom(path: Path) -> FileDataset | None:
    """The file's elements, with large values left on disk. None if it is not DICOM."""
    with opening(path), path.open("rb") as file:
        start = file.read(132)
    if start[128:] != b"DICM" and not start.startswith(b"\x08\x00"):  # planning systems often omit the preamble
        return None
    with parsing(path):
        dataset = pydicom.dcmread(path, defer_size=4096, force=True)
        last = max(dataset.values(), key=lambda element: element.tag)
        deflated = dataset.file_meta.get("TransferSyntaxUID") == pydicom.uid.DeflatedExplicitVRLittleEndian
        length = getattr(last, "length", 0)
        if not deflated and 0 < length < 0xFFFFFFFF and getattr(last, "value_tell", 0) + length > path.stat().st_size:
            raise damaged(path, "it is cut short")
        return dataset


def open_mask(path: Path) -> FileDataset:
    """Open a DICOM SEG or RTSTRUCT file."""
    if path.is_dir():
        raise InputError(f"{path}: a folder, given as the mask. Name the mask's file.")
    dataset = open_dicom(path)
    if dataset is None:
        raise InputError(f"{path}: not a mask in NRRD, NIfTI, MetaImage, DICOM SEG or RTSTRUCT format.")
    with parsing(path):
        if dataset.Modality not in ("SEG", "RTSTRUCT"):
            raise InputError(f"{path}: a DICOM {dataset.Modality} file, given as the mask. SEG or RTSTRUCT is needed.")
    return dataset


def declared_structures(path: Path) -> list[Segment]:
    """The segments of a DICOM SEG or the regions of an RTSTRUCT, without voxels."""
    dataset = open_mask(path)
    with parsing(path):
        if dataset.Modality == "SEG":
            background = dataset.get("PixelPaddingValue", 0)
            items = (item for item in dataset.SegmentSequence if item.SegmentNumber != background)
            named = [(int(item.SegmentNumber), item.get("SegmentLabel")) for item in items]
        else:
            named = [(int(item.ROINumber), item.get("ROIName")) for item in dataset.StructureSetROISequence]
    if len(dict(named)) < len(named) or not named:
        raise damaged(path, "its segments are missing or share a number")
    return [Segment(str(number), str(name or number), number) for number, name in named]


def neighbours(path: Path) -> list[Path]:
    """The files that may belong to the series at ``path``, which is its folder or one of its files."""
    with opening(path):
        path.stat()
        folder = path if path.is_dir() else path.parent
        return sorted(file for file in folder.iterdir() if not file.name.startswith(".") and file.is_file())


def is_slice(dataset: FileDataset) -> bool:
    """Whether a file is part of a scan, unlike a localiser, a report, a dose or a mask."""
    placed = "ImagePositionPatient" in dataset or "PerFrameFunctionalGroupsSequence" in dataset
    return placed and dataset.get("Modality") not in _NOT_SCANS and "LOCALIZER" not in (dataset.get("ImageType") or ())


def find_series(path: Path, files: Sequence[Path] | None = None) -> dict[Path, FileDataset]:
    """The files of the one series in the folder ``path``, or of the series that the file ``path`` belongs to.

    It is sought among ``files``, by default those of that folder.
    """
    series: dict[str, dict[Path, FileDataset]] = defaultdict(dict)
    seen = set()
    for file in sorted(files or neighbours(path), key=lambda file: file != path):
        dataset = open_dicom(file)
        with parsing(file):
            if dataset is None or not is_slice(dataset):
                if file == path:
                    raise InputError(f"{path}: not a scan in NRRD, NIfTI, MetaImage or DICOM format.")
                if dataset is not None and _is_cut_short(dataset):
                    raise damaged(file, "it is cut short")
            elif (copy := (dataset.SOPInstanceUID, str(dataset.get("ImagePositionPatient")))) not in seen:
                seen.add(copy)
                series[dataset.SeriesInstanceUID][file] = dataset
    if not series:
        raise InputError(f"{path}: no DICOM slices in this folder. Name the folder that holds them.")
    if len(series) > 1 and path.is_dir():
        listed = "; ".join(map(_describe, series.values()))
        raise InputError(f"{path}: holds {len(series)} series: {listed}. Name one file of the series that you mean.")
    return next(iter(series.values()))


def _is_cut_short(dataset: FileDataset) -> bool:
    """Whether a slice ends within its header."""
    kind = dataset.file_meta.get("MediaStorageSOPClassUID")
    return "Image Storage" in getattr(kind, "name", "") and "PixelData" not in dataset


def _describe(series: dict[Path, FileDataset]) -> str:
    file, first = next(iter(series.items()))
    with parsing(file):
        name = first.get("SeriesDescription") or f"series {first.get('SeriesNumber') or 'without a name'}"
    return f"{name!r} ({len(series)} files, such as {file.name})"
