"""Reading a cohort from a table, a study or a folder of patients."""

import os
import re
import unicodedata
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from lnfs.cohort.classes import read_classes
from lnfs.cohort.entries import Cohort, Entry, ScanFiles
from lnfs.cohort.file_names import MASK_WORDS, words
from lnfs.cohort.patients import read_patients, unify
from lnfs.errors import InputError
from lnfs.files import PathLike
from lnfs.tables.identity import class_column, mask_value_column, patient_column
from lnfs.tables.options import InputOptions
from lnfs.tables.roles import Role, is_mask_value, is_pyradiomics
from lnfs.tables.sheet import Sheet, frame_sheet, is_frame, read_sheet
from lnfs.tables.words import listed, looks_like_number, name_key, plain_number

COHORT_TABLE = "cohort.csv"
SYNTHETIC_MARK = "SYNTHETIC.txt"
_TABLES = (COHORT_TABLE, "cohort.xlsx", "cohort.tsv")
_FILE_ROLES: tuple[Role, ...] = ("image", "segmentation")
_SEGMENT = ("segment", "segmentid", "segmentname", "maskvalue", "labelvalue")


def read_cohort(path: Any, options: InputOptions | None = None, *, check_files: bool = True) -> Cohort:
    """Read a cohort table, a pyradiomics batch table, a folder that holds ``cohort.csv``, or a folder of patients.

    A pandas DataFrame serves as a table whose paths start at the current folder.
    """
    if is_frame(path) or not (path := cohort_source(path)).is_dir():
        sheet = frame_sheet(path) if is_frame(path) else read_sheet(path)
        return cohort_in(_with_file_columns(sheet), options or InputOptions(), check_files=check_files)
    from lnfs.cohort.folder import folder_cohort

    return replace(folder_cohort(path), synthetic=(path / SYNTHETIC_MARK).is_file())


def cohort_source(path: PathLike) -> Path:
    """The cohort table of a folder that has one, or the features of a run's folder; otherwise ``path``."""
    path = Path(path).expanduser()
    files = {file.name.lower(): file for file in path.iterdir()} if path.is_dir() else {}
    wanted = (*_TABLES, "features.csv") if "run.json" in files else _TABLES
    return next((files[name] for name in wanted if name in files), path)


def cohort_sheet(sheet: Sheet) -> Sheet | None:
    """The sheet for `cohort_in`, if it lists images to measure and not, as pyradiomics' output does, measured ones."""
    if any(map(is_pyradiomics, sheet.header)):
        return None
    sheet = _with_file_columns(sheet)
    if set(_FILE_ROLES).isdisjoint(sheet.roles.values()):
        return None
    fractions = [cell for cell in sheet.rows[0] if looks_like_number(cell) and not cell.isdecimal()]
    if not sheet.having("segmentation"):
        return None if fractions else sheet
    lists_masks = any(_lists_files(sheet, name) for name in sheet.having("segmentation"))
    return sheet if lists_masks or 2 * len(fractions) < len(sheet.header) else None


def _lists_files(sheet: Sheet, name: str) -> bool:
    """Whether the column starts with the path of an existing volume, or of anything in a sub-folder."""
    cell = next(filter(None, sheet.columns[name]), "")
    path_like = re.search(r"\w[/\\]\w", cell) or re.search(r"\.(nrrd|nhdr|nii|gz|mha|mhd|dcm)$", cell, re.IGNORECASE)
    return bool(path_like) and os.path.exists(resolve(cell, Path(sheet.source).parent))  # noqa: PTH110 - never raises


def _with_file_columns(sheet: Sheet) -> Sheet:
    """The sheet with columns of paths such as ``CT`` and ``seg`` renamed, if that gives it images and masks."""
    named = {role: sheet.having(role) for role in _FILE_ROLES}
    if all(named.values()):
        return sheet
    others = [name for name in sheet.header if sheet.roles.get(name) not in named and _lists_files(sheet, name)]
    masks = [name for name in others if MASK_WORDS.intersection(words(name))]
    images = named["image"] or [name for name in others if name not in masks]
    masks = named["segmentation"] or masks
    if len(images) != 1 or len(masks) != 1:
        return sheet
    names = {images[0]: "image", masks[0]: "segmentation"}
    header = tuple(names.get(name, name) for name in sheet.header)
    return replace(sheet, header=header) if len(set(header)) == len(header) else sheet


def resolve(cell: str, folder: Path) -> Path:
    """The file that a cell names, with Windows' backslashes and either Unicode form of accents."""
    text = cell.strip('"').replace("\\", "/")
    paths = [folder / os.path.expanduser(unicodedata.normalize(form, text)) for form in ("NFC", "NFD")]  # noqa: PTH111
    return next(filter(os.path.exists, paths), paths[0])


def cohort_in(sheet: Sheet, options: InputOptions, *, check_files: bool = True) -> Cohort:
    """The cohort that a sheet lists."""
    source = Path(sheet.source).absolute()
    if options.classes:  # the named columns may be those of the second table
        here = name_key(options.patient_column or "") in map(name_key, sheet.header)
        options = replace(options, class_column=None, patient_column=options.patient_column if here else None)
    names = _columns(sheet, options)
    cells = {role: sheet.columns[name] if name else ("",) * len(sheet.rows) for role, name in names.items()}
    patients = read_patients(cells["patient"], sheet.places) if names["patient"] else cells["patient"]
    classes = read_classes(cells["class"], sheet.places)
    if "" in cells["image"]:
        raise InputError(f"{sheet.place(cells['image'].index(''))}: the row names no image.")
    files = {cell: resolve(cell, source.parent) for cell in {*cells["image"], *cells["segmentation"]} if cell}
    if check_files:
        _check_files(sheet, files, cells["image"], cells["segmentation"])
    images = [files[cell] for cell in cells["image"]]
    _check_owners(sheet, patients, images)
    scans = _scans(sheet, patients, unify(cells["scan"]), images)
    segments = cells["segment"]
    if names["segment"] and names["segment"] == mask_value_column(sheet):
        segments = tuple(plain_number(cell) or "1" for cell in segments)  # 1 is pyradiomics' default
    others = [name for name in sheet.header if name not in names.values()]
    naming = [name for name in others if sheet.roles.get(name) == "node" or is_mask_value(name)]
    nodes = next((sheet.columns[name] for name in naming if any(sheet.columns[name])), ("",) * len(sheet.rows))
    entries, unsegmented = [], []
    for row, mask in enumerate(cells["segmentation"]):
        scan = patients[row], scans[row], images[row]
        if mask:
            columns = {name: sheet.columns[name][row] for name in others}
            place = sheet.place(row)
            if files[mask] == images[row] and not images[row].is_dir():
                raise InputError(f"{place}: the image and the segmentation are the same file.")
            entries.append(Entry(*scan, files[mask], segments[row], classes[row], place, columns, nodes[row]))
        elif classes[row] or cells["segment"][row]:
            raise InputError(f"{sheet.place(row)}: the row is about a node, but names no segmentation.")
        else:
            unsegmented.append(ScanFiles(*scan))
    return Cohort(source, tuple(entries), (source.parent / SYNTHETIC_MARK).is_file(), tuple(dict.fromkeys(unsegmented)))


def _columns(sheet: Sheet, options: InputOptions) -> dict[str, str | None]:
    found = {
        "image": sheet.having("image"),
        "segmentation": sheet.having("segmentation"),
        "segment": [name for name in sheet.header if name_key(name) in _SEGMENT and any(sheet.columns[name])],
    }
    if not found["segment"] and (mask_value := mask_value_column(sheet)) and mask_value != options.class_column:
        found["segment"] = [mask_value]
    for role, candidates in found.items():
        if len(candidates) > 1:
            raise InputError(f"{sheet.source}: {listed(candidates)} could each be the {role} column. Keep one.")
    if not found["image"] and any(map(is_pyradiomics, sheet.header)):
        raise InputError(f"{sheet.source}: this table already holds features. Give it to benchmark, fit or predict.")
    if not found["image"]:
        raise InputError(
            f"{sheet.source}: no image column. A cohort table has the columns patient, image and segmentation; "
            f"this one has {listed(sheet.header)}."
        )
    return {role: next(iter(candidates), None) for role, candidates in found.items()} | {
        "patient": patient_column(sheet, options.patient_column),
        "scan": next(iter(sheet.having("scan")), None),
        "class": class_column(sheet, options.class_column),
    }


def _check_files(sheet: Sheet, files: dict[str, Path], *columns: tuple[str, ...]) -> None:
    absent = {cell for cell, path in files.items() if not os.path.exists(path)}  # noqa: PTH110 - never raises
    lines: dict[str, int] = {}
    for row, cells in enumerate(zip(*columns, strict=True)):
        lines |= {cell: sheet.lines[row] for cell in cells if cell in absent and cell not in lines}
    if lines:
        first = [f"line {line}: {cell[-200:]}" for cell, line in list(lines.items())[:5]]
        more = f"; and {len(lines) - len(first)} more" if len(lines) > len(first) else ""
        advice = "Paths start at the table's folder"
        if all(os.path.exists(resolve(cell, Path())) for cell in lines):  # noqa: PTH110 - never raises
            advice += ", and these at the current one: move the table there"
        raise InputError(f"{sheet.source}: files not found ({'; '.join(first)}{more}). {advice}.")


def _check_owners(sheet: Sheet, patients: tuple[str, ...], images: list[Path]) -> None:
    first: dict[str, int] = {}
    for row, image in enumerate(images):
        earlier = first.setdefault(os.path.normcase(os.path.normpath(image)), row)
        if patients[earlier] != patients[row]:
            raise InputError(
                f"{sheet.place(row)}: this image belongs to {patients[row]!r} here, "
                f"but to {patients[earlier]!r} on line {sheet.lines[earlier]}."
            )


def _scans(sheet: Sheet, patients: tuple[str, ...], given: tuple[str, ...], images: list[Path]) -> list[str]:
    """The name of each row's scan. Unnamed scans of one patient are told apart by their files."""
    unnamed = defaultdict(set)
    for patient, scan, image in zip(patients, given, images, strict=True):
        if not scan:
            unnamed[patient].add(image)
    stand_in = sheet.columns[sheet.having("image")[0]]
    return [scan or (stand_in[row] if len(unnamed[patients[row]]) > 1 else "") for row, scan in enumerate(given)]
