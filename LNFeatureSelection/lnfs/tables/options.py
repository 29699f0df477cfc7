"""How an input is to be read and, if it is a cohort, measured. Python's keywords are the command line's options."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from numbers import Real
from typing import Any, Self

from lnfs.errors import InputError
from lnfs.files import PathLike
from lnfs.radiomics.options import check_known
from lnfs.radiomics.settings import ExtractionSettings


@dataclass(frozen=True)
class InputOptions:
    """What the user says about a table where its column names do not."""

    class_column: str | None = None
    patient_column: str | None = None
    independent_rows: bool = False
    """Where there is no patient column, each row is another patient."""
    include: tuple[str, ...] = ()
    """Further columns to use as features: names, or patterns with ``*``."""
    classes: PathLike | None = None
    """A second table that holds the classes, and the patients if the first does not."""
    for_prediction: bool = False
    """Classes and patients may be absent, and are then empty text."""

    def __post_init__(self) -> None:
        names = self.include.split(",") if isinstance(self.include, str) else self.include or ()
        object.__setattr__(self, "include", tuple(filter(None, map(str.strip, names))))


_READING = tuple(field.name for field in fields(InputOptions))
_SETTINGS = {field.name: field.name for field in fields(ExtractionSettings) if field.name != "engine"} | {
    "resample": "spacing",
    "range": "intensity_range",
}
_WHOLE_SETTINGS = ("settings", "extraction", "params")
INPUT_KEYWORDS = (*_READING, *_SETTINGS, *_WHOLE_SETTINGS, "engine")


@dataclass(frozen=True)
class InputRequest:
    """All that the user says about an input."""

    options: InputOptions
    stated: ExtractionSettings | None
    """None unless a setting other than the engine was given, even at its default value."""
    engine: str | None

    @classmethod
    def of(cls, keywords: Mapping[str, Any], options: InputOptions = InputOptions()) -> Self:
        """Read `INPUT_KEYWORDS`, of which None means not given.

        Single settings such as ``bin_width`` override a parameter file (``params``) or an `ExtractionSettings`
        (``settings`` or ``extraction``).
        """
        for name in keywords:
            check_known("option", name, INPUT_KEYWORDS)
        given = {name: value for name, value in keywords.items() if value is not None}
        options = replace(options, **{name: given[name] for name in _READING if name in given})
        return cls(options, _stated(given), given.get("engine"))

    @property
    def settings(self) -> ExtractionSettings:
        """The settings with which a cohort is measured."""
        return self.stated or ExtractionSettings(engine=self.engine or "auto")


def _stated(given: Mapping[str, Any]) -> ExtractionSettings | None:
    whole = [given[name] for name in _WHOLE_SETTINGS if name in given]
    changes = {field: given[name] for name, field in _SETTINGS.items() if name in given}
    if len(whole) > 1:
        raise InputError("Give either settings or a parameter file, not both.")
    if not (whole or changes):
        return None
    settings = whole[0] if whole else ExtractionSettings()
    if isinstance(settings, Mapping):
        settings = ExtractionSettings.from_json(settings)
    elif not isinstance(settings, ExtractionSettings):
        settings = ExtractionSettings.from_params(settings, given.get("engine", "auto"))
    for name, count in (("spacing", 3), ("log_sigmas", 1)):
        if isinstance(changes.get(name), Real):
            changes[name] = (changes[name],) * count
    if "bin_width" in changes:
        changes.setdefault("bin_count", None)
    if "feature_set" in changes:
        changes.setdefault("features", ())
    return replace(settings, **changes, engine=given.get("engine", settings.engine))
