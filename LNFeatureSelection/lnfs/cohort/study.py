"""A study: a folder that holds its images, one ``.seg.nrrd`` a scan, and the cohort table that lists them.

Patients and scan names live in the table, classes in the segments' tags. Nothing is stored twice.
"""

import re
import unicodedata
import uuid
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from lnfs.cohort.classes import NODE_CLASSES, canonical_class, check_classes
from lnfs.cohort.entries import Entry
from lnfs.cohort.patients import patient_key, read_patients, unify
from lnfs.cohort.read import COHORT_TABLE, read_cohort
from lnfs.cohort.study_saving import set_aside
from lnfs.errors import InputError
from lnfs.files import PathLike, read_json, write_csv, write_json
from lnfs.tables.words import is_missing

MANIFEST = "study.json"
SEGMENTATIONS = "segmentations"
SUFFIX = ".seg.nrrd"
COLUMNS = ("patient", "scan", "image", "segmentation")
_BOOKMARK = "bookmark.json"
_VERSION = 1


@dataclass(frozen=True)
class StudyScan:
    """A row of the study's table."""

    key: str
    """Names its files. It stays the same when patient or scan are edited."""
    patient: str
    scan: str
    image: str
    """Relative to the study's folder."""
    columns: dict[str, str] = field(default_factory=dict)


def tidy(text: str) -> str:
    """A name as it will be read back from a table."""
    printable = "".join(" " if unicodedata.category(letter) in ("Cc", "Cs") else letter for letter in text)
    return " ".join(unicodedata.normalize("NFC", printable).split())


def unused(name: str, taken: Iterable[str]) -> str:
    """``name``, numbered if it is one of ``taken``, however spelt."""
    keys = set(map(patient_key, taken))
    numbered = (f"{name} ({number})" for number in range(2, len(keys) + 3))
    return next(option for option in (name, *numbered) if patient_key(option) not in keys)


def checked_patient(text: str, place: str) -> str:
    """The patient as the cohort table will hold it."""
    if is_missing(patient := tidy(text)):
        raise InputError(f"{place}: enter the patient's ID or pseudonym. It keeps a patient's nodes in one fold.")
    return read_patients([patient], [place])[0]


def checked_classes(names: Iterable[str], place: str) -> tuple[str, ...]:
    """The classes in their one spelling, each once."""
    classes = {tidy(name): canonical_class(tidy(name)) for name in names}
    if void := [name for name, spelling in classes.items() if name and not spelling]:
        raise InputError(f"{place}: {void[0]!r} means that a node has no class. Choose another name.")
    unique = tuple(filter(None, dict.fromkeys(classes.values())))
    if len(unique) < 2:
        raise InputError(f"{place}: at least two classes are needed.")
    check_classes(unique, [place] * len(unique))
    return unique


def stamp(path: Path) -> tuple[int, int, int] | None:
    """Changes when the file does. None if it cannot be reached."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


class Study:
    """The study in ``folder``. Each change builds on what is on disk, so changes from elsewhere are kept."""

    def __init__(self, folder: PathLike) -> None:
        path = Path(folder).expanduser().absolute()
        self.folder = path.parent if path.name in (MANIFEST, COHORT_TABLE) else path
        self.table = self.folder / COHORT_TABLE
        if not stamp(self.folder / MANIFEST):
            raise InputError(f"{self.folder}: not a study: it has no {MANIFEST}. Make a new study from it instead.")
        self.id = ""
        self.classes: tuple[str, ...] = ()
        self.scans: dict[str, StudyScan] = {}
        self._stamps: object = None
        self.refresh()

    @classmethod
    def create(cls, folder: PathLike) -> "Study":
        """Start a study, with the paper's classes, in a new or empty folder."""
        path = Path(folder).expanduser()
        if path.exists() and (not path.is_dir() or any(not file.name.startswith(".") for file in path.iterdir())):
            raise InputError(f"{path}: already holds files. A study needs a new or empty folder of its own.")
        write_csv(path / COHORT_TABLE, COLUMNS, [])
        _write_manifest(path, uuid.uuid4().hex, NODE_CLASSES)
        return cls(path)

    def segmentation(self, key: str) -> Path:
        """The file with a scan's contours and classes."""
        return self.folder / SEGMENTATIONS / f"{key}{SUFFIX}"

    def listed(self, key: str) -> StudyScan:
        """A scan's row."""
        if key not in self.scans:
            raise InputError(f"{self.table}: this scan is no longer listed.")
        return self.scans[key]

    def refresh(self) -> bool:
        """Read the table and the classes again if they have changed on disk, and say whether they had."""
        stamps = self._stamp()
        if stamps == self._stamps:
            return False
        (self.id, self.classes), self.scans = _read_manifest(self.folder / MANIFEST), self._read_table()
        self._stamps = stamps
        return True

    def set_classes(self, names: Iterable[str]) -> None:
        """Choose the classes on offer. Nodes keep the classes that they have."""
        self.refresh()
        _write_manifest(self.folder, self.id, checked_classes(names, "Classes"))
        self.refresh()

    def add(self, scan: StudyScan) -> None:
        """List a scan whose files are in place. Its name is numbered if its patient has one of that name."""
        self.refresh()
        patient = checked_patient(scan.patient, scan.scan)
        name = unused(tidy(scan.scan) or "scan", self._names_of(patient, scan.key))
        self._write_table(self.scans | {scan.key: replace(scan, patient=patient, scan=name)})

    def rename(self, key: str, patient: str | None = None, name: str | None = None) -> None:
        """Correct a scan's patient, its name or both."""
        self.refresh()
        scan = self.listed(key)
        self.add(replace(scan, patient=scan.patient if patient is None else patient, scan=name or scan.scan))

    def remove(self, key: str) -> None:
        """Take a scan off the table. Its contours are set aside, and its image stays."""
        self.refresh()
        self.listed(key)
        if (path := self.segmentation(key)).exists():
            set_aside(path, path.read_bytes())
        self._write_table({other: scan for other, scan in self.scans.items() if other != key})
        path.unlink(missing_ok=True)

    def bookmark(self) -> tuple[str, str]:
        """The key of the scan and the ID of the segment last edited; empty text if that is not known."""
        with suppress(InputError):
            content = read_json(self.folder / _BOOKMARK, "lnfs-bookmark", _VERSION)
            return str(content.get("scan", "")), str(content.get("segment", ""))
        return "", ""

    def set_bookmark(self, key: str, segment_id: str) -> None:
        """Note the last edit, if the folder allows."""
        content = {"format": "lnfs-bookmark", "format_version": _VERSION, "scan": key, "segment": segment_id}
        if stamp(self.table):
            with suppress(OSError):
                write_json(self.folder / _BOOKMARK, content)

    def _stamp(self) -> object:
        return stamp(self.folder / MANIFEST), stamp(self.table)

    def _names_of(self, patient: str, but: str) -> list[str]:
        wanted = patient_key(patient)
        return [scan.scan for key, scan in self.scans.items() if key != but and patient_key(scan.patient) == wanted]

    def _read_table(self) -> dict[str, StudyScan]:
        if not stamp(self.table):
            raise InputError(f"{self.table}: the study's table is missing or out of reach.")
        if self.table.stat().st_size < 64 and self.table.read_bytes().strip() == ",".join(COLUMNS).encode():
            return {}
        cohort = read_cohort(self.table, check_files=False)
        if cohort.unsegmented:
            raise InputError(f"{self.table}: {cohort.unsegmented[0].image.name} has no segmentation. {_BY_PANEL}")
        scans: dict[str, StudyScan] = {}
        names = set()
        for entry in cohort.entries:
            scan = self._scan_of(entry)
            if scan.key in scans or (scan.patient, scan.scan) in names:
                raise InputError(f"{entry.place}: an earlier row has the same segmentation, or patient and scan.")
            scans[scan.key] = scan
            names.add((scan.patient, scan.scan))
        return scans

    def _scan_of(self, entry: Entry) -> StudyScan:
        key = entry.segmentation.name.removesuffix(SUFFIX)
        if entry.segmentation != self.segmentation(key):  # saving would change a file that is not the study's
            raise InputError(f"{entry.place}: the segmentation is not a {SUFFIX} in {SEGMENTATIONS}/. {_BY_PANEL}")
        if entry.segment or entry.node_class or not entry.patient:
            raise InputError(f"{entry.place}: a study's row has a patient, but no segment or class. {_BY_PANEL}")
        image = entry.image.relative_to(self.folder) if entry.image.is_relative_to(self.folder) else entry.image
        return StudyScan(key, entry.patient, entry.scan, image.as_posix(), entry.columns)

    def _write_table(self, scans: dict[str, StudyScan]) -> None:
        rows = scans.values()
        patients, names = unify([row.patient for row in rows]), unify([row.scan for row in rows])
        spelt = [replace(row, patient=p, scan=n) for row, p, n in zip(rows, patients, names, strict=True)]
        others = list(dict.fromkeys(name for row in rows for name in row.columns))
        cells = (
            [row.patient, row.scan, row.image, f"{SEGMENTATIONS}/{row.key}{SUFFIX}", *map(row.columns.get, others)]
            for row in spelt
        )
        write_csv(self.table, [*COLUMNS, *others], cells)
        self.scans, self._stamps = {row.key: row for row in spelt}, self._stamp()


_BY_PANEL = "Undo that edit; add scans and set classes in the panel."


def _write_manifest(folder: Path, study_id: str, classes: Sequence[str]) -> None:
    write_json(
        folder / MANIFEST, {"format": "lnfs-study", "format_version": _VERSION, "id": study_id, "classes": classes}
    )


def _read_manifest(path: Path) -> tuple[str, tuple[str, ...]]:
    content = read_json(path, "lnfs-study", _VERSION)
    study_id, classes = content.get("id"), content.get("classes")
    if not isinstance(study_id, str) or not re.fullmatch("[0-9a-f]{32}", study_id):
        raise InputError(f'{path}: damaged, "id" should be 32 hexadecimal digits.')
    if not isinstance(classes, list) or not all(isinstance(name, str) for name in classes):
        raise InputError(f'{path}: damaged, "classes" should be a list of names.')
    return study_id, checked_classes(classes, str(path))
