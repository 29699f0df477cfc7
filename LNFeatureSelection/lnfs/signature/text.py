"""A model and its predictions in words, for a terminal and the panel."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lnfs.evidence.intervals import Estimate
from lnfs.radiomics.names import readable_name
from lnfs.signature.parts import CalibrationCheck
from lnfs.tables.words import counted

if TYPE_CHECKING:
    from lnfs.signature.external import Performance
    from lnfs.signature.model import Model
    from lnfs.signature.predictions import Predictions

_LISTED = 15


def _figure(found: Estimate | float | None) -> str:
    if isinstance(found, Estimate):
        return f"{found.value:.2f} ({found.low:.2f} to {found.high:.2f})"
    return "undefined" if found is None else f"{found:.2f}"


def _calibration(check: CalibrationCheck) -> str:
    return (
        f"slope {_figure(check.slope)}, intercept {_figure(check.intercept)}; ideal are 1 and 0. "
        f"Brier score {check.brier:.3f}, against {check.brier_of_prevalence:.3f} for the prevalence alone."
    )


def _headline(model: "Model") -> Iterator[str]:
    target, training = model.target, model.training
    yield (
        f"{model.selector} signature of {counted(len(model.features), 'feature')} for {target.label(True)} against "
        f"{target.label(False)}, fitted to {training.nodes:,} {'synthetic ' * model.synthetic}nodes of "
        f"{training.patients:,} patients."
    )
    bacc = model.held_out.bacc
    yield f"Held-out balanced accuracy {bacc.value:.3f} (95% interval {bacc.low:.2f} to {bacc.high:.2f})."
    if bacc.low <= 0.5:
        yield "That is not shown to beat chance. Do not rely on the predictions."


def _some(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines[:_LISTED] + [f"and {len(lines) - _LISTED:,} more"] * (len(lines) > _LISTED)]


def describe_model(model: "Model") -> str:
    """The selector, its held-out performance and calibration, and the features with their weights."""
    held, check = model.held_out, model.calibration.check
    lines = [
        *_headline(model),
        f"AUC {held.auc:.2f}, sensitivity {held.sensitivity:.2f}, specificity {held.specificity:.2f}, over "
        f"{held.folds} folds × {counted(held.repeats, 'repeat')}. Apparent balanced accuracy {held.bacc_apparent:.3f}.",
        f"Probabilities assume a prevalence of {model.calibration.prevalence:.1%}, as in the training nodes.",
        f"Calibration on held-out patients: {_calibration(check) if check else 'not checked, too few patients.'}",
        model.extraction.describe()
        if model.extraction
        else "The table does not record its extraction settings. To apply the model to scans, give them with --params.",
        f"Weights for each standard deviation; positive ones speak for {model.target.label(True)}:",
        *_some([f"{feature.weight:+9.3g}  {readable_name(feature.name)}" for feature in model.features]),
        *(f"Note: {note}" for note in model.notes),
    ]
    return "\n".join(lines)


def _validation(found: "Performance") -> Iterator[str]:
    titles = {True: "External validation", False: "Apparent performance, with training nodes included,"}
    title = "Performance" if found.external is None else titles[found.external]
    patients = f" of {counted(found.patients, 'patient')}" if found.patients else ""
    intervals = ", with 95% intervals" * isinstance(found.sensitivity or found.specificity, Estimate)
    share = found.positive_nodes / found.nodes
    yield f"\n{title} on {counted(found.nodes, 'node')}{patients}, {share:.1%} of them positive{intervals}:"
    names = {"bacc": "Balanced accuracy", "auc": "AUC", "sensitivity": "Sensitivity", "specificity": "Specificity"}
    yield from (f"  {name}: {_figure(getattr(found, field))}" for field, name in names.items())
    if found.calibration:
        yield f"  Calibration: {_calibration(found.calibration)}"


def describe_predictions(found: "Predictions") -> str:
    """The model, the counts, what the probability means, the validation, and the nodes without a prediction."""
    target, positives = found.model.target, int(found.predicted.sum())
    left = [f"{', '.join(filter(None, (e.patient, e.scan, e.name)))}: {e.reason}" for e in found.excluded]
    lines = [
        *_headline(found.model),
        f"\nOf {counted(len(found), 'synthetic ' * found.table.synthetic + 'node')}, {positives:,} predicted "
        f"{target.label(True)} and {len(found) - positives:,} {target.label(False)}.",
        f"The probability is that of {target.label(True)}, at an assumed prevalence of {found.prevalence:.1%}. "
        f"A node is predicted {target.label(True)} above a probability of {found.threshold:.3f}, "
        "because the model weighs sensitivity and specificity equally.",
        *([f"No prediction for {len(left):,} more:", *_some(left)] if left else []),
        *(_validation(found.validation) if found.validation else []),
        *(f"Note: {note}" for note in found.notes),
    ]
    return "\n".join(lines)
