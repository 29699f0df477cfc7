"""SlicerRadiomics' tables, which have a row for each feature."""

import unicodedata

from lnfs.errors import InputError
from lnfs.tables.sheet import Sheet, make_sheet
from lnfs.tables.words import is_missing, looks_like_number, name_key

_NAME_PARTS = ({"imagetype", "inputimagetype"}, {"featureclass"}, {"featurename"})


def widen(sheet: Sheet) -> Sheet:
    """The sheet with a row for each segment and a column for each feature. Any other sheet comes back as it is."""
    parts = [name for keys in _NAME_PARTS for name in sheet.header if name_key(name) in keys]
    if len(parts) != len(_NAME_PARTS):
        return sheet
    names = ["_".join(filter(None, cells)) for cells in zip(*(sheet.columns[name] for name in parts), strict=True)]
    names = [unicodedata.normalize("NFKC", name) for name in names]
    others = {name_key(name): name for name in sheet.header if name not in parts}
    if others.keys() == {"label", "value"}:
        return _from_stacked(sheet, names, sheet.columns[others["label"]], sheet.columns[others["value"]])
    rows = [(at, [name, *sheet.columns[name]]) for at, name in enumerate(sheet.header, 1) if name not in parts]
    segments = [(at, cells) for at, cells in rows if not _is_remark(cells[1:])]
    return make_sheet(sheet.source, ["node", *names], segments, "segment in column")


def _is_remark(cells: list[str]) -> bool:
    """Whether a column holds words only. An empty one is a segment that could not be measured."""
    return any(cells) and not any(map(looks_like_number, cells)) and not all(map(is_missing, cells))


def _from_stacked(sheet: Sheet, names: list[str], segments: tuple[str, ...], values: tuple[str, ...]) -> Sheet:
    """Early versions wrote the segments one below the other."""
    by_segment: dict[str, dict[str, str]] = {}
    for row, (name, segment, value) in enumerate(zip(names, segments, values, strict=True)):
        if name in by_segment.setdefault(segment, {}):
            raise InputError(
                f"{sheet.place(row)}: {name} of {segment!r} is given twice. Name each segment differently."
            )
        by_segment[segment][name] = value
    header = list(dict.fromkeys(names))
    rows = [
        (sheet.lines[segments.index(segment)], [segment, *(cells.get(name, "") for name in header)])
        for segment, cells in by_segment.items()
    ]
    return make_sheet(sheet.source, ["node", *header], rows, "segment from line")
