"""Finding the columns that say whose node a row is, and of which class."""

import re
from collections.abc import Callable, Sequence

from lnfs.cohort.classes import canonical_class
from lnfs.cohort.patients import unify
from lnfs.errors import InputError
from lnfs.tables.roles import holds_settings, is_diagnostic, is_pyradiomics
from lnfs.tables.sheet import Sheet
from lnfs.tables.words import listed, name_key, plain_number


def class_column(sheet: Sheet, wanted: str | None) -> str | None:
    """The column named ``wanted``, or else the only one with a usual name for classes."""
    if wanted:
        return sheet.named(wanted)
    found = [name for name in sheet.having("class") if name != mask_value_column(sheet)]
    return _only(sheet, found, lambda cells: tuple(map(canonical_class, cells)), "class")


def patient_column(sheet: Sheet, wanted: str | None) -> str | None:
    """The column named ``wanted``, or else the only one with a usual name for patients.

    ``ID`` and ``Case`` are not such names: they just as often number the nodes.
    """
    return sheet.named(wanted) if wanted else _only(sheet, sheet.having("patient"), _groups, "patient")


def mask_value_column(sheet: Sheet) -> str | None:
    """``Label`` where it is the mask value of pyradiomics' batch tables, and so no class."""
    name = next((name for name in sheet.having("class") if name_key(name) == "label"), None)
    if name is None:
        return None
    values = [plain_number(cell) for cell in sheet.columns[name]]
    if not all(value.isdecimal() and value != "0" for value in values if value):
        return None
    for column in sheet.header:
        if holds_settings(column):
            used = [re.search(r"['\"]label['\"]: *(\d+)", cell) for cell in sheet.columns[column]]
            if all(match[1] == value for match, value in zip(used, values, strict=True) if match and value):
                return name
    return name if sheet.having("segmentation") else None


def no_class_error(sheet: Sheet) -> InputError:
    """Why a table has no classes, and what to do."""
    mask_value = mask_value_column(sheet)
    aside = f" ({mask_value!r} is pyradiomics' mask value)" if mask_value else ""
    others = (name for name in sheet.header if not (name in sheet.roles or is_pyradiomics(name) or is_diagnostic(name)))
    hints = [name for name in others if 2 <= len(set(sheet.columns[name]) - {""}) <= 3]
    return InputError(
        f"{sheet.source}: no column holds classes{aside}. Fill in a column named class, name another with "
        f"--class-column{_perhaps(hints)}, or give a second table with --classes."
    )


def no_patient_error(sheet: Sheet) -> InputError:
    """Why a table without a patient column cannot be validated, and what to do."""
    hints = sheet.having("identifier") + [name for name in sheet.header if re.search(r"[ _]id$", name, re.IGNORECASE)]
    hints = [name for name in dict.fromkeys(hints) if sheet.roles.get(name) != "node" and not is_pyradiomics(name)]
    return InputError(
        f"{sheet.source}: no patient column, so one patient's nodes could be both trained and tested on. Name it with "
        f"--patient-column{_perhaps(hints)}, "
        "or say with --independent-rows that each row is another patient."
    )


def _perhaps(names: list[str]) -> str:
    return f" (perhaps {listed(names, 3)})" if names else ""


def _groups(cells: Sequence[str]) -> tuple[int, ...]:
    numbers: dict[str, int] = {}
    return tuple(numbers.setdefault(cell, len(numbers)) for cell in unify(cells))


def _only(sheet: Sheet, found: list[str], meaning: Callable[[Sequence[str]], object], what: str) -> str | None:
    if len(found) > 1 and len({meaning(sheet.columns[name]) for name in found}) > 1:
        raise InputError(
            f"{sheet.source}: {listed(found)} could each be the {what} column, and they differ. "
            f"Choose one with --{what}-column."
        )
    return found[0] if found else None
