"""`predict`, as Python and the command line call it."""

from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from lnfs.errors import InputError
from lnfs.extraction.notes import VOXEL_SIZES_DIFFER
from lnfs.files import PathLike
from lnfs.inputs import InputRequest, source_name
from lnfs.parallel import Workers
from lnfs.progress import Progress, silent
from lnfs.selection.arrays import Floats
from lnfs.signature.destinations import check_predictions_destination, input_files
from lnfs.signature.external import validate
from lnfs.signature.logistic import expit, to_log_odds
from lnfs.signature.matching import load_for_model
from lnfs.signature.model import Model, load_model
from lnfs.signature.predictions import Predictions
from lnfs.tables.feature_table import Exclusion, FeatureTable
from lnfs.tables.words import counted

_FARTHEST = 1e100  # standard deviations: keeps the sums finite for a value that is no measurement
_UNCHECKED = "The model or the table does not record its extraction settings, so it is up to you that they match."


def _column(model: Model, field: str) -> Floats:
    """One number of each feature, with NaN for None."""
    return np.array([getattr(feature, field) for feature in model.features], float)


def _scorable(model: Model, table: FeatureTable, source: Any) -> tuple[FeatureTable, Floats]:
    """The nodes that have any of the model's features, and those features. Imputing them all would make a node up."""
    position = {name: at for at, name in enumerate(table.names)}
    values = np.ascontiguousarray(table.values[:, [position[name] for name in model.names]])
    values[np.isinf(values)] = np.nan
    blank = np.isnan(values).all(axis=1)
    if blank.all():
        raise InputError(f"{source_name(source)}: no node has a value for any of the model's features.")
    left = [
        Exclusion("node", table.nodes[row], "none of the model's features", "", table.patients[row], table.scans[row])
        for row in np.flatnonzero(blank)
    ]
    return replace(table.take(np.flatnonzero(~blank).tolist()), excluded=(*table.excluded, *left)), values[~blank]


def _contributions(model: Model, values: Floats) -> Floats:
    filled = np.where(np.isnan(values), _column(model, "fill"), values)
    with np.errstate(over="ignore"):
        z = (filled - _column(model, "center")) / _column(model, "scale")
    low, high = np.fmax(_column(model, "clip_low"), -_FARTHEST), np.fmin(_column(model, "clip_high"), _FARTHEST)
    return z.clip(low, high) * _column(model, "weight")


def _apply(model: Model, table: FeatureTable, values: Floats, prevalence: float) -> Predictions:
    contributions = _contributions(model, values)
    score = contributions.sum(axis=1) + model.offset
    calibration = model.calibration._replace(prevalence=prevalence)
    log_odds = to_log_odds(calibration, score)
    outside = (values < _column(model, "range_low")) | (values > _column(model, "range_high"))
    validation, notes = validate(model, table, score, log_odds)
    if far := int(outside.any(axis=1).sum()):
        notes.append(f"Far outside the training range, so that the prediction is a guess: {counted(far, 'node')}.")
    if gaps := int(np.isnan(values).any(axis=1).sum()):
        notes.append(f"Missing values were filled in from the training nodes for {counted(gaps, 'node')}.")
    return Predictions(
        model=model,
        table=table,
        score=score,
        probability=expit(log_odds),
        prevalence=prevalence,
        threshold=float(expit(to_log_odds(calibration, model.threshold))),
        contributions=contributions,
        out_of_range=outside,
        imputed=np.isnan(values),
        validation=validation,
        notes=tuple(notes),
        inputs=(),
    )


def predict(
    model: Model | PathLike,
    source: Any,
    out: PathLike | None = None,
    *,
    prevalence: float | None = None,
    overwrite: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Predictions:
    """Apply a model, or the one at a path, to a cohort or a table. Write the predictions to ``out`` if given.

    The probabilities assume that ``prevalence`` of the nodes are positive; by default, as many as in training.
    ``options`` are those of `lnfs.extract`; extraction settings are only for a model or a table that records none.
    """
    if prevalence is not None and not (isinstance(prevalence, Real) and 0 < prevalence < 1):
        raise InputError(f"prevalence must lie between 0 and 1, such as 0.2 for 20%; got {prevalence!r}.")
    request, workers = InputRequest.of(options), Workers(jobs, scheduler)
    inputs = input_files(model, source, request.options.classes)
    if not isinstance(model, Model):
        model = load_model(model)
    if out is not None:
        check_predictions_destination(Path(out).expanduser(), inputs, overwrite)
    table, checked = load_for_model(model, source, request, workers, progress)
    found = _apply(model, *_scorable(model, table, source), float(prevalence or model.calibration.prevalence))
    notes = [note for note in table.notes if not note.startswith(VOXEL_SIZES_DIFFER)]  # too late to resample
    found = replace(found, notes=(*found.notes, *[_UNCHECKED] * (not checked), *notes), inputs=inputs)
    if out is not None:
        found.save(out, overwrite=overwrite)
    return found
