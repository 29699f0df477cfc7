"""Adding classes from a second table. Rows are matched by what they are called, never by their order."""

from collections import Counter
from dataclasses import dataclass, replace

from lnfs.cohort.classes import read_classes
from lnfs.errors import InputError
from lnfs.tables.feature_table import Exclusion
from lnfs.tables.identity import class_column, mask_value_column, patient_column
from lnfs.tables.options import InputOptions
from lnfs.tables.roles import is_mask_value, is_pyradiomics, is_unnamed
from lnfs.tables.sheet import Sheet
from lnfs.tables.words import counted, identifier_key, listed, name_key, plain_number

Key = tuple[str, ...]


@dataclass(frozen=True)
class Joined:
    """A sheet with the columns of a second one, and the options that now name its class and patient columns."""

    sheet: Sheet
    options: InputOptions
    added: tuple[str, ...] = ()
    excluded: tuple[Exclusion, ...] = ()
    notes: tuple[str, ...] = ()


def join_classes(sheet: Sheet, second: Sheet, options: InputOptions) -> Joined:
    """Give each row of ``sheet`` the cells of its row in ``second``."""
    second = _with_node_column(second, sheet, options)
    source = class_column(second, options.class_column)
    if source is None:
        raise InputError(
            f"{second.source}: no class column among {listed(second.header)}. Name it with --class-column."
        )
    given = read_classes(second.columns[source], second.places)
    pairs = _key_columns(sheet, second, source, options.patient_column)
    keys, second_keys = _keys(sheet, list(pairs)), _keys(second, list(pairs.values()))
    row_of = _index(second, second_keys, source, given)
    matches = [row_of.get(key) for key in keys]
    used = Counter(row for row in matches if row is not None)
    if not used:
        raise InputError(
            f"{second.source}: no row matches one of {sheet.source} by {listed(pairs.values())}: it has "
            f"{listed(map(' '.join, row_of), 3)} where the other has {listed(map(' '.join, keys), 3)}."
        )
    notes = _check_shared_rows(sheet, second, pairs, used)

    def carried(cells: tuple[str, ...]) -> tuple[str, ...]:
        return tuple("" if row is None else cells[row] for row in matches)

    present = {name_key(name) for name in sheet.header if any(sheet.columns[name])}
    added = {
        name: carried(cells)
        for name, cells in second.columns.items()
        if name not in (source, *pairs.values()) and name_key(name) not in present and not is_pyradiomics(name)
    }
    classes = carried(given)
    same = {name_key(source)} | (set() if options.class_column else {"class"})
    for name in sheet.having("class"):
        if name_key(name) in same and name != mask_value_column(sheet):
            classes = _merged(sheet, name, classes, second)
    target = next((name for name in sheet.header if name_key(name) == "class"), "class")
    columns = sheet.columns | added | {target: classes}
    if unmatched := matches.count(None):
        notes.append(f"The table of classes has no row for {counted(unmatched, 'node')}.")
    excluded = tuple(
        Exclusion("node", " ".join(second.columns[name][row] for name in pairs.values()), "class without features")
        for row in row_of.values()
        if row not in used
    )
    # The second table may call the patient column by another name than the first.
    patient = next((name for name, twin in pairs.items() if _is(twin, options.patient_column)), options.patient_column)
    return Joined(
        replace(sheet, header=tuple(columns), rows=list(zip(*columns.values(), strict=True))),
        replace(options, class_column=target, patient_column=patient),
        tuple(added),
        excluded,
        tuple(notes),
    )


def _with_node_column(second: Sheet, sheet: Sheet, options: InputOptions) -> Sheet:
    """``second`` with its column of mask values called ``node``. Ignoring it would label all of a patient's nodes."""
    own = set(map(name_key, sheet.header))
    found = [
        name
        for name, cells in second.columns.items()
        if is_mask_value(name) or (name_key(name) == "label" and len(second.having("class")) > 1)
        if name_key(name) not in own and not _is(name, options.class_column)
        if all(cell.isdecimal() and cell != "0" for cell in map(plain_number, cells))
    ]
    if len(found) != 1 or "node" in second.roles.values() or not sheet.having("node"):
        return second
    return replace(second, header=tuple("node" if name == found[0] else name for name in second.header))


def _is(name: str, wanted: str | None) -> bool:
    return wanted is not None and name_key(name) == name_key(wanted)


def _keys(sheet: Sheet, names: list[str]) -> list[Key]:
    return list(zip(*(map(identifier_key, sheet.columns[name]) for name in names), strict=True))


def _key_columns(sheet: Sheet, second: Sheet, classes: str, patient: str | None) -> dict[str, str]:
    """The columns of ``sheet`` that identify a row, each with its twin in ``second``."""
    twins = {name_key(name): name for name, cells in second.columns.items() if name != classes and any(cells)}
    shared = {
        name: twins[name_key(name)]
        for name, cells in sheet.columns.items()
        if name_key(name) in twins and any(cells) and not is_pyradiomics(name)
        if sheet.roles.get(name) not in ("class", "short axis") or name == mask_value_column(sheet)
        if not (is_unnamed(name) and cells[0].isdecimal())  # row numbers
    }
    pairs = {name: twin for name, twin in shared.items() if name in sheet.roles or _is(name, patient)}
    for ours, theirs in zip(_identifiers(sheet, patient), _identifiers(second, patient), strict=True):
        if ours and theirs and ours not in pairs and theirs not in pairs.values():
            pairs[ours] = theirs
    if pairs and len(set(_keys(sheet, list(pairs)))) == len(sheet.rows):
        return pairs
    return (pairs | shared) or _by_content(sheet, second, classes)


def _identifiers(sheet: Sheet, patient: str | None) -> list[str | None]:
    named = next((name for name in sheet.header if _is(name, patient)), None)
    return [patient_column(sheet, named), *(next(iter(sheet.having(role)), None) for role in ("scan", "node"))]


def _by_content(sheet: Sheet, second: Sheet, classes: str) -> dict[str, str]:
    """With no column name in common: the one pair of identifying columns that hold the same names."""

    def names(table: Sheet) -> dict[str, set[str]]:
        roles = ("patient", "node", "identifier")
        columns = [name for name in table.header if table.roles.get(name) in roles or name == table.header[0]]
        keys = {name: set(map(identifier_key, table.columns[name])) - {""} for name in columns if name != classes}
        return {name: {key for key in found if not key.isdecimal()} for name, found in keys.items()}

    ours, theirs = names(sheet), names(second)
    found = [(name, twin) for name in ours for twin in theirs if ours[name] & theirs[twin]]
    if len(found) != 1:
        raise InputError(
            f"{second.source}: cannot tell which of its rows belongs to which row of {sheet.source}. "
            "Give the columns that identify a node the same names in both, such as patient and node."
        )
    return dict(found)


def _index(second: Sheet, keys: list[Key], source: str, classes: tuple[str, ...]) -> dict[Key, int]:
    row_of: dict[Key, int] = {}
    for row, key in enumerate(keys):
        if not any(key):
            raise InputError(f"{second.place(row)}: the row does not say which node it is about.")
        first = row_of.setdefault(key, row)
        others = (cells for name, cells in second.columns.items() if name != source and not is_unnamed(name))
        if classes[first] != classes[row] or any(identifier_key(c[first]) != identifier_key(c[row]) for c in others):
            raise InputError(
                f"{second.place(row)}: it differs from {second.unit} {second.lines[first]}, yet both match "
                f"{' '.join(key)!r}. Correct one, or give both tables a column that tells these nodes apart."
            )
    return row_of


def _check_shared_rows(sheet: Sheet, second: Sheet, pairs: dict[str, str], used: Counter[int]) -> list[str]:
    """One row may label several nodes, such as all of a patient's, unless it is about one node."""
    row, count = used.most_common(1)[0]
    if count == 1:
        return []
    if second.having("node"):
        raise InputError(
            f"{second.place(row)}: this node matches {count} rows of {sheet.source} by {listed(pairs.values())}. "
            "Give both tables a column that tells these nodes apart."
        )
    return [f"Classes were joined by {listed(pairs.values())}, so that several nodes share one entry."]


def _merged(sheet: Sheet, name: str, given: tuple[str, ...], second: Sheet) -> tuple[str, ...]:
    own = read_classes(sheet.columns[name], sheet.places)
    for row, (ours, theirs) in enumerate(zip(own, given, strict=True)):
        if ours and theirs and ours != theirs:
            raise InputError(f"{sheet.place(row)}: the class is {ours!r} here but {theirs!r} in {second.source}.")
    return tuple(ours or theirs for ours, theirs in zip(own, given, strict=True))
