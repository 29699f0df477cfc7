"""Getting from an input the features that a model needs, measured as the model's own were."""

from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from lnfs.cohort.entries import Cohort
from lnfs.errors import InputError
from lnfs.inputs import InputRequest, as_table, open_input, recorded_settings, source_name
from lnfs.parallel import Workers
from lnfs.progress import Progress
from lnfs.radiomics.settings import ExtractionSettings
from lnfs.signature.model import Model
from lnfs.signature.stated import stated_settings
from lnfs.tables.feature_table import FeatureTable
from lnfs.tables.words import counted, name_key

_CHOOSE_COLUMNS = ("feature_set", "features", "original", "log_sigmas", "wavelet", "other_filters")
_NAMED = 12
_FEW_NODES = 4  # so few can all lack a feature because it is undefined for them


def _require_same(settings: ExtractionSettings, other: ExtractionSettings, message: str) -> None:
    """Refuse settings that change a value. Those that only add or leave out columns may differ."""
    alike = replace(settings, engine="auto", **{name: getattr(other, name) for name in _CHOOSE_COLUMNS})
    if differences := alike.differences(other):
        raise InputError(message.replace("{}", "; ".join(differences)))


def _from_diagnostics(table: FeatureTable, source: Any) -> ExtractionSettings | None:
    found = stated_settings(table)
    for other in found[1:]:
        message = "its rows were extracted with different settings ({}). Extract them all with the same."
        _require_same(found[0], other, f"{source_name(source)}: {message}")
    return found[0] if found else None


def settings_of(table: FeatureTable, stated: ExtractionSettings | None, source: Any) -> ExtractionSettings | None:
    """The settings that ``table`` records or, failing that, those that the user ``stated`` or pyradiomics did."""
    if (recorded := recorded_settings(table, source)) is None:
        return replace(stated, engine="auto") if stated else _from_diagnostics(table, source)
    if stated:
        message = "extracted with other settings than those given ({}). Leave the extraction options out."
        _require_same(recorded, stated, f"{source_name(source)}: {message}")
    return recorded


def _settings_for_cohort(model: Model, cohort: Cohort, stated: ExtractionSettings | None) -> ExtractionSettings:
    if model.extraction and stated:
        message = "The extraction options differ from the model's own ({}). Leave them out: the model brings its own."
        _require_same(stated, model.extraction, message)
    if settings := model.extraction or stated:
        return settings
    raise InputError(
        f"{cohort.source}: these scans need to be measured as the model's training table was, and that table did not "
        "record how. Give its settings with --params or, if they were pyradiomics' defaults, with --bin-width 25."
    )


def load_for_model(
    model: Model, source: Any, request: InputRequest, workers: Workers, progress: Progress
) -> tuple[FeatureTable, bool]:
    """The table of ``source`` with all of the model's features, and whether its settings are known to match."""
    options, settings, stated = replace(request.options, for_prediction=True), request.settings, request.stated
    opened = open_input(source, options)
    if isinstance(opened, Cohort):
        settings = replace(_settings_for_cohort(model, opened, stated), engine=settings.engine)
        source, stated = opened, None
        table = as_table(opened, options, settings, workers, progress)
    else:
        table = opened
    # A clinical column, or one that looks like a row number here, is a feature only on request.
    absent = {name_key(name) for name in model.names if name not in table.names}
    if aside := [name for name in table.columns if name_key(name) in absent]:
        options = replace(options, include=(*options.include, *aside))
        table = as_table(source, options, settings, workers, progress)
    measured = settings_of(table, stated, source)
    if measured and model.extraction:
        message = "extracted with other settings than the model's ({}). Give the cohort instead, to measure it anew."
        _require_same(measured, model.extraction, f"{source_name(source)}: {message}")
    return _with_features(table, model, source), bool(measured and model.extraction)


def _with_features(table: FeatureTable, model: Model, source: Any) -> FeatureTable:
    """``table`` with the model's spelling of its features, none of which may be missing."""
    known = set(table.names)
    spelling = {name_key(name): name for name in model.names if name not in known}
    keys = [name_key(name) for name in table.names]
    needed = set(model.names)
    names = tuple(
        spelling[key] if key in spelling and name not in needed and keys.count(key) == 1 else name
        for name, key in zip(table.names, keys, strict=True)
    )
    filled = [len(table) <= _FEW_NODES or not np.isnan(column).all() for column in table.values.T]
    if missing := sorted(needed - set(compress(names, filled))):
        more = f" and {len(missing) - _NAMED} more" * (len(missing) > _NAMED)
        raise InputError(
            f"{source_name(source)}: no values for {counted(len(missing), 'feature')} that the model needs: "
            f"{', '.join(missing[:_NAMED])}{more}."
        )
    return replace(table, names=names)
