"""What a file is, and what its text header says. Standard library only."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from lnfs.errors import InputError

Format = Literal["NRRD", "NIfTI", "MetaImage", "DICOM"]

_SUFFIXES: dict[Format, tuple[str, ...]] = {
    "NRRD": (".nrrd", ".nhdr"),
    "NIfTI": (".nii", ".nii.gz"),
    "MetaImage": (".mha", ".mhd"),
}
_MAX_HEADER_BYTES = 16 * 1024 * 1024


def file_format(path: Path) -> Format:
    """The format that a name announces. DICOM has no fixed suffix, so it is whatever remains."""
    named = (name for name, suffixes in _SUFFIXES.items() if path.name.lower().endswith(suffixes))
    return "DICOM" if path.is_dir() else next(named, "DICOM")


@contextmanager
def opening(path: Path) -> Iterator[None]:
    """Turn a missing or locked file into an `InputError`."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{error.filename or path}: {error.strerror or error}.") from error


def damaged(path: Path, cause: str = "it is cut short, damaged or of another format") -> InputError:
    """The error for a file that is not what its name says."""
    return InputError(f"{path}: cannot be read as {file_format(path)}: {cause}.")


def not_one_volume(path: Path) -> InputError:
    """The error for a time series or a colour image."""
    return InputError(f"{path}: holds several volumes or colours. One 3D volume is needed.")


def sheared(path: Path) -> InputError:
    """The error for voxels that are not boxes. No feature allows for them."""
    return InputError(
        f"{path}: the slices are shifted against each other, as with a tilted gantry. "
        "Resample the scan in Slicer and save it as NRRD."
    )


@dataclass(frozen=True)
class Header:
    """The text at the top of an NRRD or MetaImage file."""

    fields: dict[str, str]
    """What the format defines: type, size, geometry and encoding."""
    notes: dict[str, str]
    """NRRD's free keys and values, where Slicer describes its segments."""
    data: Path
    """The file with the voxels."""
    offset: int
    """Where they start in it."""


def read_header(path: Path) -> Header:
    """Read the header of an NRRD or MetaImage file."""
    nrrd = file_format(path) == "NRRD"
    fields: dict[str, str] = {}
    notes: dict[str, str] = {}
    with opening(path), path.open("rb") as file:
        if nrrd and not file.readline(16).startswith(b"NRRD"):
            raise damaged(path)
        while "elementdatafile" not in fields:
            line = file.readline(_MAX_HEADER_BYTES - file.tell()).decode("utf-8", "replace")
            text = line.rstrip("\r\n")
            if not line or (nrrd and not text):
                break
            key, is_note, value = text.partition(":=")
            if is_note:
                notes[key] = re.sub(r"\\([n\\])", lambda escape: escape[1].replace("n", "\n"), value)
            elif not text.startswith("#"):
                key, _, value = text.partition(":" if nrrd else "=")
                fields[key.lower().replace(" ", "")] = value.strip()
        offset = file.tell()
    if ("sizes" if nrrd else "elementdatafile") not in fields:
        raise damaged(path)
    name = fields.get("datafile" if nrrd else "elementdatafile", "LOCAL")
    if name.upper() == "LOCAL":
        return Header(fields, notes, path, offset)
    if re.match(r"LIST\b|.*%\d*d", name):
        raise damaged(path, "its voxels are spread over several files. Save it as one")
    return Header(fields, notes, path.parent / name, 0)
