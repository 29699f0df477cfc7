"""A folder with one sub-folder for each patient."""

import re
from pathlib import Path

from lnfs.cohort.classes import NODE_CLASSES, canonical_class
from lnfs.cohort.entries import Cohort, Entry, ScanFiles
from lnfs.cohort.file_names import ROLE_WORDS, VISIT_WORDS, stem, telling_words, words
from lnfs.cohort.pairing import image_of
from lnfs.cohort.patients import unify
from lnfs.cohort.survey import Found, is_hidden, survey
from lnfs.errors import InputError
from lnfs.files import PathLike
from lnfs.imaging.formats import file_format, opening

_NOT_PATIENTS = (
    ROLE_WORDS | VISIT_WORDS | {"train", "training", "test", "validation", "tr", "ts", "benign", "malignant"}
)
_LAYOUT = "Give the folder that has one sub-folder for each patient, or a cohort table."


def folder_cohort(folder: Path) -> Cohort:
    """The cohort of all segments of all masks in ``folder``."""
    folder = folder.absolute()
    scans = list_scans(folder)
    entries = tuple(Entry(s.patient, s.scan, s.image, mask, place=str(mask)) for s in scans for mask in s.masks)
    used = {scan.image.relative_to(folder).parts[0] for scan in scans}
    skipped = tuple(sub.name for sub in _contents(folder) if sub.is_dir() and sub.name not in used)
    return Cohort(folder, entries, unsegmented=tuple(scan for scan in scans if not scan.masks), skipped=skipped)


def list_scans(folder: PathLike) -> tuple[ScanFiles, ...]:
    """Each scan in a folder of patients with its masks, if it has any. A doubtful pairing is refused."""
    contents = _contents(Path(folder).absolute())
    for path in contents:
        if not path.is_dir() and (file_format(path) != "DICOM" or path.suffix.lower() == ".dcm"):
            raise InputError(f"{path}: this file is in no patient's sub-folder. {_LAYOUT}")
    found = {sub: items for sub in contents if sub.is_dir() and (items := survey(sub))}
    if not found:
        raise InputError(f"{folder}: it holds no cohort.csv, and no sub-folder with images. {_LAYOUT}")
    _check_patients(found)
    patients = unify([sub.name.strip() for sub in found])
    return tuple(
        scan
        for patient, (sub, items) in zip(patients, found.items(), strict=True)
        for scan in _scans(patient, sub, items, own_folder=patients.count(patient) == 1)
    )


def _contents(folder: Path) -> list[Path]:
    with opening(folder):
        return [p for p in sorted(folder.iterdir()) if not is_hidden(p.name) and not (p / "run.json").is_file()]


def _check_patients(found: dict[Path, list[Found]]) -> None:
    owners: dict[str, Path] = {}
    for folder, items in found.items():
        name = words(folder.name)
        if (name and _NOT_PATIENTS.issuperset(name)) or canonical_class(folder.name) in NODE_CLASSES:
            raise InputError(f"{folder}: {folder.name!r} is not a patient's name. {_LAYOUT}")
        for item in items:
            # Anonymisers give all patients one ID, such as "anonymous" or "000".
            if re.search("[1-9]", item.patient_id) and owners.setdefault(item.patient_id, folder) != folder:
                raise InputError(
                    f"{folder}: its DICOM files have the same patient ID as those in {owners[item.patient_id]}. Put "
                    "one patient's scans in one folder or, if these are two patients, list them in a cohort table."
                )


def _scans(patient: str, folder: Path, items: list[Found], own_folder: bool) -> list[ScanFiles]:
    images = sorted((item for item in items if not item.is_mask), key=lambda item: item.path)
    masks: dict[Found, list[Path]] = {image: [] for image in images}
    for item in items:
        if item.is_mask:
            masks[image_of(item, images, folder)].append(item.path)
    paths = [image.path for image in images]
    namings = (
        [" ".join(word for word in telling_words(path, folder) if word in VISIT_WORDS) for path in paths],
        [stem(path.relative_to(folder)) for path in paths],
    )
    full = [path.relative_to(folder.parent).as_posix() for path in paths]
    names = next((names for names in namings if own_folder and len(set(names)) == len(names)), full)
    return [
        ScanFiles(patient, name, image.path, tuple(masks[image])) for name, image in zip(names, images, strict=True)
    ]
