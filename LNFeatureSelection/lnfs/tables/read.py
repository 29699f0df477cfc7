"""From a sheet of text to a feature table."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from lnfs.cohort.classes import read_classes
from lnfs.cohort.patients import read_patients, unify
from lnfs.errors import InputError
from lnfs.tables.feature_table import Exclusion, FeatureTable
from lnfs.tables.features import read_features
from lnfs.tables.identity import class_column, no_class_error, no_patient_error, patient_column
from lnfs.tables.join import Joined, join_classes
from lnfs.tables.numbers import Numbers
from lnfs.tables.options import InputOptions
from lnfs.tables.roles import is_diagnostic, is_unnamed
from lnfs.tables.sheet import Sheet, read_sheet
from lnfs.tables.words import counted, is_missing, listed, name_key


def build_table(sheet: Sheet, options: InputOptions, known: Collection[str] = ()) -> FeatureTable:
    """The feature table in ``sheet``, rows in their order. ``known`` names columns that are features for certain."""
    joined = join_classes(sheet, read_sheet(options.classes), options) if options.classes else Joined(sheet, options)
    sheet, options = joined.sheet, joined.options
    class_name, patient_name = class_column(sheet, options.class_column), patient_column(sheet, options.patient_column)
    if class_name is not None and class_name == patient_name:
        raise InputError(f"{sheet.source}: {class_name!r} cannot be both the class and the patient column.")
    scan_name, node_name, axis_name = _name_columns(sheet, (class_name, patient_name))
    unused = {name for name in sheet.roles if not any(sheet.columns[name])}
    taken = unused.union(filter(None, (class_name, patient_name, scan_name, node_name, axis_name)))

    numbers = Numbers(sheet, [name for name in sheet.header if name not in taken or name == axis_name])
    features = read_features(sheet, numbers, taken, options.include, set(known), joined.added)
    patients, notes = _patients(sheet, patient_name, options)
    short_axis = numbers.read(axis_name) if axis_name else np.array([np.nan])
    table = FeatureTable(
        patients=patients,
        scans=unify(sheet.columns[scan_name]) if scan_name else ("",) * len(patients),
        nodes=sheet.columns[node_name] if node_name else _row_names(sheet),
        classes=_classes(sheet, class_name, options),
        names=tuple(features.values),
        values=np.column_stack(list(features.values.values())),
        short_axis=np.where(np.isinf(short_axis), np.nan, short_axis) if np.isfinite(short_axis).any() else None,
        columns={left.name: sheet.columns[left.name] for left in features.excluded if _is_kept(left.name)},
        excluded=(*features.excluded, *joined.excluded),
        notes=(*notes, *joined.notes, *features.notes),
    )
    return _without_blank_rows(table, sheet)


def _is_kept(name: str) -> bool:
    """Of pyradiomics' diagnostics, only those stay that say how the features were measured."""
    return not is_diagnostic(name) or "diagnosticsconfiguration" in name_key(name)


def _name_columns(sheet: Sheet, taken: Collection[str | None]) -> list[str | None]:
    """The columns of scan, node and short axis."""
    names = [name for name in sheet.having("identifier") if not _is_index(sheet, name)]
    choices = (sheet.having("scan"), sheet.having("node") + names, sheet.having("short axis"))
    return [next((name for name in found if name not in taken), None) for found in choices]


def _is_index(sheet: Sheet, name: str) -> bool:
    """Whether this is the column of row numbers that pandas and R add."""
    return is_unnamed(name) and all(map(str.isdecimal, sheet.columns[name]))


def _row_names(sheet: Sheet) -> tuple[str, ...]:
    return tuple(f"row {number}" for number in range(1, len(sheet.rows) + 1))


def _classes(sheet: Sheet, name: str | None, options: InputOptions) -> tuple[str, ...]:
    if name is None and not options.for_prediction:
        raise no_class_error(sheet)
    return read_classes(sheet.columns[name], sheet.places) if name else ("",) * len(sheet.rows)


def _patients(sheet: Sheet, name: str | None, options: InputOptions) -> tuple[tuple[str, ...], list[str]]:
    """The patient of each row, and notes on how it was decided."""
    if name is None and options.independent_rows:
        return _independent_patients(sheet)
    if name is None and not options.for_prediction:
        raise no_patient_error(sheet)
    cells: Sequence[str] = sheet.columns[name] if name else ("",) * len(sheet.rows)
    if options.for_prediction:
        return unify(["" if is_missing(cell) else cell for cell in cells]), []
    patients = read_patients(cells, sheet.places)
    respelt = {patient for patient, cell in zip(patients, cells, strict=True) if patient != cell}
    notes = [f"Spellings such as P-01 and p1 were taken for one name, for {counted(len(respelt), 'patient')}."]
    return patients, notes if respelt else []


def _independent_patients(sheet: Sheet) -> tuple[tuple[str, ...], list[str]]:
    """A patient for each row, unless the table itself shows that rows belong together."""
    for name in sheet.having("identifier") + sheet.having("image"):
        [(repeated, count)] = Counter(filter(None, unify(sheet.columns[name]))).most_common(1)
        if count > 1 and not _is_index(sheet, name):
            raise InputError(
                f"{sheet.source}: the rows are not independent: several have {listed([repeated])} in column {name!r}. "
                "If that column tells the patients apart, name it with --patient-column."
            )
    return _row_names(sheet), ["Each row was taken for another patient."]


def _without_blank_rows(table: FeatureTable, sheet: Sheet) -> FeatureTable:
    """Leave out rows with no feature at all, as pyradiomics writes them for a failed case: imputing makes nodes up."""
    blank = np.isnan(table.values).all(axis=1)
    if not blank.any():
        return table
    if blank.all():
        raise InputError(f"{sheet.source}: all feature cells are empty.")
    excluded = []
    for row in np.flatnonzero(blank):
        place = f"{sheet.unit} {sheet.lines[row]}"
        excluded.append(Exclusion("node", table.nodes[row], "no values", place, table.patients[row], table.scans[row]))
    return replace(table.take(np.flatnonzero(~blank).tolist()), excluded=(*table.excluded, *excluded))
