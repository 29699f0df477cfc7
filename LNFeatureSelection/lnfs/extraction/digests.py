"""Naming inputs by their content. A large file is hashed once, and then known by its size, times and place."""

import hashlib
import time
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from lnfs.extraction.cache import digest, recall, remember
from lnfs.imaging.formats import file_format, opening, read_header
from lnfs.imaging.segments import Segment

_SMALL_BYTES = 256 * 1024
_SETTLED_SECONDS = 2  # the coarsest clock of a usual file system: a file any younger could change unnoticed


@cache
def code_digest() -> str:
    """Names the code that computes values. Installs from a repository differ without differing in version."""
    package = Path(__file__).parents[1]
    files = (file for part in ("extraction", "imaging", "radiomics") for file in sorted((package / part).rglob("*.py")))
    return digest(*map(_hash, files))


def image_digest(path: Path) -> str:
    """Names the voxels and geometry of a scan."""
    if file_format(path) != "DICOM":
        return _volume_digest(path)
    from lnfs.imaging.dicom.files import find_series, neighbours

    return _remembered([path, *neighbours(path)], lambda: digest(sorted(map(_hash, find_series(path)))), always=True)


def mask_digest(path: Path, declared: Sequence[Segment]) -> str:
    """Names the voxels and geometry of a mask file. Names, colours and tags of a ``.seg.nrrd`` do not count."""
    return digest(_volume_digest(path), [segment.key for segment in declared])


def _volume_digest(path: Path) -> str:
    if file_format(path) not in ("NRRD", "MetaImage"):
        return _remembered([path], lambda: _hash(path))
    header = read_header(path)
    return digest(header.fields, _remembered([header.data], lambda: _hash(header.data, header.offset), header.offset))


def _hash(path: Path, offset: int = 0) -> str:
    with opening(path), path.open("rb") as file:
        file.seek(offset)
        return hashlib.file_digest(file, "sha256").hexdigest()


def _remembered(files: Sequence[Path], compute: Callable[[], str], offset: int = 0, *, always: bool = False) -> str:
    with opening(files[0]):
        states = [file.stat() for file in files]
    if not always and states[0].st_size < _SMALL_BYTES:
        return compute()
    stamps = [(state.st_size, state.st_mtime_ns, state.st_ctime_ns, state.st_ino) for state in states]
    key = digest(code_digest(), [str(file.absolute()) for file in files], stamps, offset)
    if (known := recall(key)) is None:
        settled = all(abs(time.time() - max(state.st_mtime, state.st_ctime)) > _SETTLED_SECONDS for state in states)
        known = compute()
        if settled:
            remember(key, known)
    return known
