"""What the report and the plot files call the user's classes, columns and subgroups.

These are made to be handed on, so a name that could point to a patient or a file gives way to a numbered alias.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property

from lnfs.cohort.classes import NODE_CLASSES
from lnfs.radiomics.names import readable_name
from lnfs.runs.folder import Run
from lnfs.tables.feature_table import FeatureTable
from lnfs.tables.words import fold

FEWEST_PATIENTS = 3
"""A subgroup with fewer is left out of the report."""

_TELLING = re.compile(
    r"""
    (^|[\s=:('"])(~|\.{0,2})[/\\]\w | \\\w | /\S+/                               # a path
    | \.(nrrd|nhdr|nii|dcm|mh[ad]|mrb|csv|tsv|xlsx?|json|txt)\b                  # a file
    | \d{4}[-/._]\d\d?[-/._]\d\d? | \d\d?([-/.])\d\d?\4\d\d                      # a date
    | \d[-\s.]*(jan|feb|m[aä]r|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])\w*[-\s.,]*\d\d
    | (jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)\w*\.?\s\d\d?,?\s\d{4}
    | (?<![\d.])\d{6} | (\d+\.){4}                                               # a record number, a DICOM UID
    | \w@\w | [^\W\d]\^[^\W\d]                                                   # an address, a DICOM name
    """,
    re.VERBOSE,
)
_PERSONAL_COLUMN = re.compile(
    r"name|birth|date|accession|segment|path$|file|folder|address|(^|[^a-z])(id|uid|mrn|dob|node)$"
)
_TOO_PLAIN_TO_TELL = re.compile(r"[-+]?\d{0,3}|[a-z]\d?")


def _mentions(text: str, names: Iterable[str]) -> bool:
    """Whether ``text`` holds one of the folded ``names``: anywhere, or as a word if the name is short."""
    text = fold(text)
    return any(
        len(name) > 4 or not name.isascii() or re.search(rf"(?<![a-z\d]){re.escape(name)}(?![a-z\d])", text)
        for name in names
        if name in text
    )


def _folded(names: Iterable[str]) -> set[str]:
    return {name for name in map(fold, set(names)) if not _TOO_PLAIN_TO_TELL.fullmatch(name)}


class Aliases:
    """The names of one run. Its feature table is read only if a name is not one of ours."""

    def __init__(self, run: Run) -> None:
        self.run = run

    @cached_property
    def _table(self) -> FeatureTable:
        return self.run.features()

    @cached_property
    def _rows(self) -> list[tuple[str, str, str]]:
        """Patient, scan and segment of each node, the excluded ones too."""
        table = self._table
        excluded = [(left.patient, left.scan, left.name) for left in table.excluded if left.kind == "node"]
        return [*zip(table.patients, table.scans, table.nodes, strict=True), *excluded]

    @cached_property
    def _patients(self) -> set[str]:
        return _folded(row[0] for row in self._rows)

    @cached_property
    def _personal(self) -> set[str]:
        """The patients, and the names of scans and segments that only one patient has."""
        users = Counter(name for _, name in {(row[0], name) for row in self._rows for name in row[1:]})
        return self._patients | _folded(name for name, count in users.items() if count == 1)

    def _tells(self, text: str) -> bool:
        return bool(_TELLING.search(fold(text))) or _mentions(text, self._personal)

    @cached_property
    def _classes(self) -> dict[str, str]:
        """The alias of each class that needs one."""
        return {
            name: f"unnamed class {number}"
            for number, (name, size) in enumerate(self.run.info["cohort"]["classes"].items(), 1)
            if name not in NODE_CLASSES
            and not _TOO_PLAIN_TO_TELL.fullmatch(fold(name))
            and (size["patients"] < 2 or _TELLING.search(fold(name)) or _mentions(name, self._patients))
        }

    def of_class(self, name: str) -> str:
        """A class or a target: ``ecs``, ``class 1``. Aliases count the classes in the order of ``run.json``."""
        return self._classes.get(name, f"class {name}" if name.lstrip("+-").isdigit() else name)

    def of_feature(self, name: str) -> str:
        """A feature, in words. Aliases count the features of ``features.csv``."""
        readable = readable_name(name)
        if (readable != name and re.fullmatch(r"original_[a-z]+_[^\W_]+", name)) or not self._tells(name):
            return readable
        return f"feature {self._table.names.index(name) + 1}"

    def of_column(self, name: str) -> str:
        """The column that results are split by."""
        return "a column of the table" if self._tells(name) else name

    def of_groups(self, column: str, patients: Mapping[str, int]) -> dict[str, str]:
        """The values of ``column`` that enough ``patients`` share. If one could be personal, all get aliases."""
        kept = [value for value, count in patients.items() if count >= FEWEST_PATIENTS]
        segments = _folded(row[2] for row in self._rows)
        personal = (
            _PERSONAL_COLUMN.search(fold(column))
            or 2 * len(kept) < len(patients)
            or any(self._tells(value) or fold(value) in segments for value in kept)
        )
        numbers = {value: number for number, value in enumerate(patients, 1)}
        return {value: f"group {numbers[value]}" if personal else value or "(empty)" for value in kept}

    def in_note(self, note: str) -> str:
        """One of the run's notes, with aliases for classes and without its list of columns."""
        note = re.sub(r""": ['"].*""", " (see excluded.csv).", note, flags=re.DOTALL)
        if not self._classes:
            return note
        names = "|".join(map(re.escape, sorted(self._classes, key=len, reverse=True)))
        return re.sub(rf"(?<!\w)({names})(?!\w)", lambda found: self._classes[found[0]], note)
