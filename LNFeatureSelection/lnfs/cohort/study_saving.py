"""Saving a study's file so that neither the reader's work nor anybody else's is lost.

Work that cannot go into the study, because the folder is full, read-only or out of reach or the file has changed
elsewhere, waits as a *draft* on this computer. A draft's name records which version of the file it builds on.
"""

import hashlib
import time
from collections.abc import Callable
from pathlib import Path

from lnfs.files import replacing

REPLACED = "replaced"
"""The study's folder for files that gave way to another version, or whose scan was removed."""


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _write(path: Path, data: bytes) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(data)


class GuardedFile:
    """The file ``path`` in a sub-folder of a study. Make one just before reading `source`, and save through it."""

    def __init__(self, path: Path, drafts: Path) -> None:
        self.path = path
        self.conflict = False
        """Whether the draft waits for `resolve`."""
        self.failure = ""
        """The system's reason, if the draft waits because the study cannot be written."""
        self._drafts = drafts
        self._draft = drafts_in(drafts).get(path.name)
        self._base = self._draft.name.partition(".")[0] if self._draft else self._version()

    @property
    def source(self) -> Path:
        """Where the reader's latest work is."""
        return self._draft or self.path

    @property
    def waiting(self) -> bool:
        """Whether some work is not in the study yet."""
        return self._draft is not None

    def changed_elsewhere(self) -> bool:
        """Whether the study's file differs from the version that was read or last saved."""
        return self._version() != self._base

    def save(self, write: Callable[[Path], None]) -> None:
        """Call the atomic ``write`` on the study's file or else on a draft. An OSError means that both failed."""
        if not self._publish(write):
            draft = self._drafts / f"{self._base}.{self.path.name}"
            write(draft)
            self._draft = draft

    def retry(self) -> None:
        """Move the draft into the study, if that has become possible."""
        if self._draft:
            data = self._draft.read_bytes()
            self._publish(lambda path: _write(path, data), _digest(data))

    def resolve(self, *, keep_mine: bool) -> Path:
        """End a conflict. The other version is set aside in the study, at the path returned."""
        mine = self.source.read_bytes()
        theirs = self.path.read_bytes() if self.path.exists() else mine
        aside = set_aside(self.path, theirs if keep_mine else mine)
        _write(self.path, mine if keep_mine else theirs)
        self._settle()
        return aside

    def _version(self) -> str:
        try:
            return _digest(self.path.read_bytes())
        except FileNotFoundError:
            if not self.path.parent.is_dir():  # an unplugged drive is no change to the file
                raise
            return "none"

    def _publish(self, write: Callable[[Path], None], result: str = "") -> bool:
        """``result`` is the version that ``write`` makes, if known: finding that one in the study is no conflict."""
        self.conflict, self.failure = False, ""
        try:
            self.conflict = self._version() not in (self._base, result)
            if not self.conflict:
                write(self.path)
                self._settle()
        except OSError as error:
            self.failure = error.strerror or str(error)
        return not (self.conflict or self.failure)

    def _settle(self) -> None:
        self._base = self._version()
        self.conflict, self.failure = False, ""
        if self._draft:
            self._draft.unlink(missing_ok=True)
            self._draft = None


def drafts_in(folder: Path) -> dict[str, Path]:
    """The drafts in ``folder``, by the name of the study's file. Half-written ones start with a dot."""
    return {path.name.partition(".")[2]: path for path in folder.glob("[!.]*.*")}


def set_aside(path: Path, data: bytes) -> Path:
    """Keep ``data``, a version of the study's file ``path``, in the folder `REPLACED`."""
    aside = path.parents[1] / REPLACED / f"{time.strftime('%Y%m%d-%H%M%S')}.{_digest(data)[:6]}.{path.name}"
    _write(aside, data)
    return aside
