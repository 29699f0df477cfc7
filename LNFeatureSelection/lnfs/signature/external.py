"""A model's performance on new nodes that have classes."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from lnfs.evidence.intervals import Estimate, PatientBootstrap
from lnfs.evidence.metrics import auc
from lnfs.selection.arrays import Flags, Floats, Indices
from lnfs.selection.folds import patients_by_class
from lnfs.selection.lda import balanced_accuracy
from lnfs.signature.logistic import check_calibration
from lnfs.signature.model import Model
from lnfs.signature.overlap import share_found
from lnfs.signature.parts import CalibrationCheck
from lnfs.signature.uncertainty import auc_interval, share_interval
from lnfs.tables.feature_table import FeatureTable
from lnfs.tables.words import counted, listed


class Performance(NamedTuple):
    """Each measure is an `Estimate`, a plain number if there are no patients for an interval, or None if undefined."""

    external: bool | None
    """False if training nodes are among these, and None if that cannot be told."""
    nodes: int
    positive_nodes: int
    patients: int | None
    bacc: Estimate | float | None
    auc: Estimate | float | None
    sensitivity: Estimate | float | None
    specificity: Estimate | float | None
    calibration: CalibrationCheck | None


def _share(right: Flags, side: Flags, groups: Indices | None) -> Estimate | float | None:
    if not side.any():
        return None
    return float(right[side].mean()) if groups is None else share_interval(right[side], groups[side])


def _class_notes(model: Model, table: FeatureTable) -> list[str]:
    known = (*model.target.positive, *model.target.negative)
    counts = Counter(table.classes)
    unlabelled = counts.pop("", 0)
    notes = []
    if unknown := {name: count for name, count in counts.items() if name not in known}:
        notes.append(
            f"Predicted but not validated: {counted(sum(unknown.values()), 'node')} of a class that the model does "
            f"not know ({listed(unknown)}). It knows {listed(known)}."
        )
    if counts and unlabelled:
        notes.append(f"Predicted but not validated: {counted(unlabelled, 'node')} without a class.")
    return notes


def _overlap_notes(share: float | None) -> list[str]:
    if share is None:
        return ["Whether these nodes include training nodes could not be checked."]
    found = "the nodes" if share > 0.95 else f"about {max(share, 0.01):.0%} of the nodes"
    note = f"The input holds {found} that the model was fitted to. Only other patients can validate it."
    return [note] if share else []


def validate(
    model: Model, table: FeatureTable, scores: Floats, log_odds: Floats
) -> tuple[Performance | None, list[str]]:
    """The performance on the rows whose class the model knows, if there are any, and notes on it."""
    notes = _class_notes(model, table)
    rows = np.flatnonzero(np.isin(table.classes, model.target.positive + model.target.negative))
    if not len(rows):
        return None, notes
    table, scores, log_odds = table.take(rows.tolist()), scores[rows], log_odds[rows]
    y, predicted = np.isin(table.classes, model.target.positive), scores > model.threshold
    right, both = predicted == y, 0 < y.sum() < len(y)
    shared = share_found(model.training.marks, table, model.names)
    notes += _overlap_notes(shared)

    groups: Indices | None = np.unique(table.patients, return_inverse=True)[1]
    assert groups is not None
    if not all(table.patients):
        notes.append("Intervals need each node's patient: give a patient column, or --independent-rows.")
        groups = None
    elif 1 in patients_by_class(y, groups):
        notes.append("There are no intervals, because a class occurs in one patient only.")
        groups = None

    bacc: Estimate | float | None = None
    area: Estimate | float | None = None
    if not both:
        notes.append(
            f"All nodes with a class are {model.target.label(y[0])}: BACC, AUC and calibration need both sides."
        )
    elif groups is None:
        bacc, area = float(balanced_accuracy(predicted, y)), auc(scores, y)
    else:
        bacc = PatientBootstrap(y, groups, seed=0, widening=1).accuracy(right.astype(float))
        area = auc_interval(scores, y, groups)
    return Performance(
        external=None if shared is None else not shared,
        nodes=len(y),
        positive_nodes=int(y.sum()),
        patients=len(set(table.patients)) if all(table.patients) else None,
        bacc=bacc,
        auc=area,
        sensitivity=_share(right, y, groups),
        specificity=_share(right, ~y, groups),
        calibration=check_calibration(log_odds[None], y, groups) if both else None,
    ), notes
