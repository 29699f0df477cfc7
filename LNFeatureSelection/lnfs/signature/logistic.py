"""Logistic regression on one score, by which scores become probabilities and probabilities are checked."""

import numpy as np

from lnfs.evidence.intervals import Estimate, Z
from lnfs.selection.arrays import Flags, Floats, Indices
from lnfs.signature.parts import Calibration, CalibrationCheck
from lnfs.signature.uncertainty import patient_error

_STEPS = 200
_KNEE = 0.5  # of the median size of a held-out score
_FLATTEST = 0.01  # log odds for each spread of the scores


def _logit(share: float) -> float:
    """The log odds of a probability."""
    return float(np.log(share / (1 - share)))


def expit(log_odds: Floats | float) -> Floats:
    """The probability at these log odds."""
    return np.exp(-np.logaddexp(0, np.negative(log_odds)))


def _regress(design: Floats, wanted: Floats, offset: Floats | float = 0.0) -> Floats:
    """The coefficients of ``design`` (n, k) by Newton's method, with steps halved until they lower the loss."""

    def loss(coefficients: Floats) -> float:
        log_odds = design @ coefficients + offset
        return float(np.sum(np.logaddexp(0, log_odds) - wanted * log_odds))

    found = np.zeros(design.shape[1])
    for _ in range(_STEPS):
        fitted = expit(design @ found + offset)
        step = np.linalg.solve(_curvature(design, fitted), design.T @ (wanted - fitted))
        before = loss(found)
        while loss(found + step) > before:
            step /= 2
        found += step
        if np.abs(step).max() < 1e-10:
            break
    return found


def _curvature(design: Floats, fitted: Floats) -> Floats:
    return design.T * (fitted * (1 - fitted)) @ design + 1e-9 * np.eye(design.shape[1])


def _with_constant(values: Floats) -> tuple[Floats, float]:
    """The design for a slope and an intercept, and the spread by which ``values`` were divided for it."""
    spread = float(np.abs(values).mean()) or 1.0
    return np.column_stack([values.ravel() / spread, np.ones(values.size)]), spread


def calibrate(scores: Floats, y: Flags) -> Calibration:
    """The calibration, not yet checked, that fits held-out ``scores`` (repeats, n).

    Scores beyond the knee count logarithmically: one wild feature value would otherwise flatten every probability.
    Two undecided nodes are added, which keeps the slope finite where the classes separate. It is also kept above zero,
    so that scores without signal give the prevalence and never a probability that falls as the score rises.
    """
    knee = _KNEE * float(np.median(np.abs(scores))) or 1.0
    design, spread = _with_constant(np.arcsinh(scores / knee))
    wanted, undecided = np.tile(y, len(scores)).astype(float), np.tile([[1, 1], [-1, 1]], (len(scores), 1))
    slope, intercept = _regress(np.vstack([design, undecided]), np.append(wanted, [0.5] * len(undecided)))
    if slope < _FLATTEST:
        slope = _FLATTEST
        (intercept,) = _regress(design[:, 1:], wanted, slope * design[:, 0])
    prevalence = float(y.mean())
    return Calibration(knee, float(slope / spread), float(intercept - _logit(prevalence)), prevalence, None)


def to_log_odds(calibration: Calibration, scores: Floats | float) -> Floats:
    """The log odds of the positive class at these scores."""
    shift = calibration.intercept + _logit(calibration.prevalence)
    return calibration.slope * np.arcsinh(np.divide(scores, calibration.knee)) + shift


def check_calibration(log_odds: Floats, y: Flags, groups: Indices | None) -> CalibrationCheck:
    """Compare ``log_odds`` (repeats, n) with the classes. The intercept is that at a slope of 1.

    Without the patients, ``groups``, there are no intervals.
    """
    wanted = np.tile(y, len(log_odds)).astype(float)

    def first_coefficient(design: Floats, offset: Floats | float, unit: float) -> Estimate | float:
        found = _regress(design, wanted, offset)
        fitted = expit(design @ found + offset)
        value = float(found[0] / unit)
        if groups is None:
            return value
        # Each patient's influence is the step that leaving them out would take: a few may hold most of the evidence.
        curvature, patient = _curvature(design, fitted), np.tile(groups, len(log_odds))
        own, pull = np.zeros((groups.max() + 1, *curvature.shape)), np.zeros((groups.max() + 1, len(curvature), 1))
        np.add.at(own, patient, np.einsum("ni,nj,n->nij", design, design, fitted * (1 - fitted)))
        np.add.at(pull[..., 0], patient, design * (wanted - fitted)[:, None])
        influence = np.linalg.solve(curvature - own, pull)[:, 0, 0].astype(float)
        independent = np.sqrt(np.linalg.inv(curvature)[0, 0] * len(log_odds))
        half = Z * max(patient_error(influence, np.arange(len(influence))), float(independent)) / unit
        return Estimate(value, value - half, value + half)

    design, spread = _with_constant(log_odds)
    overlap = log_odds[:, y].min() < log_odds[:, ~y].max() and log_odds[:, ~y].min() < log_odds[:, y].max()
    return CalibrationCheck(
        slope=first_coefficient(design, 0.0, spread) if overlap else None,
        intercept=first_coefficient(design[:, 1:], log_odds.ravel(), 1.0),
        brier=float(np.mean((expit(log_odds) - y) ** 2)),
        brier_of_prevalence=float(y.var()),
    )
