"""Reading one NRRD, NIfTI or MetaImage file, image or mask, with the checks that ITK leaves out."""

import gzip
import io
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import prod
from pathlib import Path
from struct import unpack_from

import numpy as np
import SimpleITK as sitk

from lnfs.errors import InputError
from lnfs.imaging.formats import damaged, file_format, not_one_volume, opening, read_header, sheared
from lnfs.imaging.grid import check_size

_READERS = {"NRRD": "NrrdImageIO", "NIfTI": "NiftiImageIO", "MetaImage": "MetaImageIO"}
_NIFTI_TYPES = {2: "u1", 4: "i2", 8: "i4", 16: "f4", 64: "f8", 256: "i1", 512: "u2", 768: "u4", 1024: "i8", 1280: "u8"}
_NIFTI_HEADER = 348
_CHUNK = 1 << 20


def _itk_can_open(path: Path) -> bool:
    text = str(path)
    if sys.platform == "win32":  # ITK's NRRD and NIfTI readers open files in the local code page
        return text.isascii()
    return text.encode("utf-8", "ignore").decode() == text


@contextmanager
def itk_paths(paths: Sequence[Path]) -> Iterator[list[str]]:
    """Names under which ITK can open ``paths``: their own, or those of temporary copies."""
    if all(map(_itk_can_open, paths)):
        yield [str(path) for path in paths]
        return
    parents = (tempfile.gettempdir(), os.environ.get("PROGRAMDATA"))
    parent = next((folder for folder in parents if folder and _itk_can_open(Path(folder))), None)
    if parent is None:
        raise InputError(f"{paths[0]}: the image library cannot open a path with these letters. Move or rename it.")
    with tempfile.TemporaryDirectory(dir=parent) as folder:
        names = (path.name.encode("ascii", "backslashreplace").decode().replace("\\", "") for path in paths)
        yield [shutil.copyfile(path, str(Path(folder, name))) for path, name in zip(paths, names, strict=True)]


def read_volume(path: Path) -> sitk.Image:
    """Read a file of three or more dimensions, never as part of a numbered stack."""
    kind = file_format(path)
    files = [path] if kind == "NIfTI" else list(dict.fromkeys([path, read_header(path).data]))
    with opening(path), itk_paths(files) as names:
        if not all(file.stat().st_size for file in files):
            raise damaged(path, "it is empty")
        reader = sitk.ImageFileReader()
        reader.SetImageIO(_READERS[kind])
        reader.SetFileName(names[0])
        try:
            if kind == "NIfTI":
                _check_nifti(path)
            reader.ReadImageInformation()
            check_size((*reader.GetSize(), reader.GetNumberOfComponents()), path)
            if reader.GetDimension() < 3:
                raise InputError(f"{path}: a 2D picture with no place in the patient. A 3D volume is needed.")
            if not np.isfinite([*reader.GetOrigin(), *reader.GetSpacing(), *reader.GetDirection()]).all():
                raise damaged(path, "its origin or voxel size is not a number")
            if kind == "MetaImage":
                _check_metaimage(path, reader)
            return _read_nifti(path, reader) if kind == "NIfTI" else reader.Execute()
        except (RuntimeError, EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise (sheared(path) if "orthonormal" in str(error) else damaged(path)) from error


@contextmanager
def _unpacked(path: Path) -> Iterator[io.BufferedIOBase]:
    with path.open("rb") as stored:
        yield gzip.GzipFile(fileobj=stored) if stored.peek().startswith(b"\x1f\x8b") else stored


def _check_nifti(path: Path) -> None:
    """ITK reports a file that is no NIfTI on standard error. A header starts with its own length."""
    with _unpacked(path) as file:
        header = file.read(_NIFTI_HEADER)
    if len(header) < _NIFTI_HEADER or _NIFTI_HEADER not in (*unpack_from("<i", header), *unpack_from(">i", header)):
        raise damaged(path)


def _read_nifti(path: Path, reader: sitk.ImageFileReader) -> sitk.Image:
    """ITK's geometry with voxels read here: ITK makes up the rest of a truncated file and turns NaN into 0."""
    code = _NIFTI_TYPES.get(int(reader.GetMetaData("datatype")))
    if code is None or reader.GetDimension() != 3 or reader.GetNumberOfComponents() != 1:
        raise not_one_volume(path)
    voxels = np.empty(reader.GetSize()[::-1], code)
    buffer = voxels.data.cast("B")
    with _unpacked(path) as file:
        header = file.read(_NIFTI_HEADER)
        file.seek(int(float(reader.GetMetaData("vox_offset"))))
        if sum(file.readinto(buffer[at : at + _CHUNK]) for at in range(0, len(buffer), _CHUNK)) < len(buffer):
            raise EOFError
        file.read(1)  # reaching the end verifies the checksum
    order = "<" if header[0] else ">"
    if order == ">":
        voxels.byteswap(inplace=True)
    slope, intercept = np.nan_to_num(np.frombuffer(header, f"{order}f4", 2, offset=112))
    if slope != 0 and (slope, intercept) != (1, 0):
        voxels = voxels.astype(np.float64 if code == "f8" else np.float32, copy=False)
        for plane in voxels:
            plane[:] = plane * np.float64(slope) + intercept
    image = sitk.GetImageFromArray(voxels)
    image.SetOrigin(reader.GetOrigin())
    image.SetSpacing(reader.GetSpacing())
    image.SetDirection(reader.GetDirection())
    return image


def _check_metaimage(path: Path, reader: sitk.ImageFileReader) -> None:
    """ITK passes over a failed checksum, and reports a short file on standard error."""
    header = read_header(path)
    if not header.fields.get("compresseddata", "").lower().startswith("t"):
        voxel = sitk.Image([1, 1], reader.GetPixelID()).GetSizeOfPixelComponent() * reader.GetNumberOfComponents()
        if header.data.stat().st_size - header.offset < prod(reader.GetSize()) * voxel:
            raise EOFError
        return
    stream = zlib.decompressobj(zlib.MAX_WBITS + 32)
    with header.data.open("rb") as file:
        file.seek(header.offset)
        while not stream.eof:
            if not (chunk := file.read(_CHUNK // 16)):
                raise EOFError
            stream.decompress(chunk)
