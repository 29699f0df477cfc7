"""The parts of a model, as its file holds them."""

from typing import NamedTuple

from lnfs.cohort.classes import ECS, PATHOLOGIC
from lnfs.evidence.intervals import Estimate


class Sides(NamedTuple):
    """The target's name, and the classes that count as positive and as negative."""

    name: str
    positive: tuple[str, ...]
    negative: tuple[str, ...]

    def label(self, positive: bool) -> str:
        """What to call a node that is predicted to be on this side."""
        classes = self.positive if positive else self.negative
        if len(classes) == 1:
            return classes[0]
        if set(classes) == {PATHOLOGIC, ECS}:
            return PATHOLOGIC
        return self.name if positive else f"not {self.name}"


class Feature(NamedTuple):
    """One term of the score: ``weight * clip((x - center) / scale, clip_low, clip_high)``."""

    name: str
    center: float
    scale: float
    weight: float
    fill: float
    """Stands in for a missing x."""
    clip_low: float | None
    clip_high: float | None
    range_low: float
    range_high: float
    """An x beyond these two lies far outside the training nodes' range."""


class CalibrationCheck(NamedTuple):
    """How well probabilities match classes. Slope 1 and intercept 0 are ideal; None where they are undefined."""

    slope: Estimate | float | None
    intercept: Estimate | float | None
    brier: float
    brier_of_prevalence: float
    """The Brier score of giving every node the share of positives."""


class Calibration(NamedTuple):
    """The positive class's log odds are ``slope * asinh(score / knee) + intercept``, plus those of the prevalence."""

    knee: float
    slope: float
    intercept: float
    prevalence: float
    check: CalibrationCheck | None
    """From nested cross-validation, if there were patients enough."""


class HeldOut(NamedTuple):
    """The selector's performance on patients that it was not fitted to, and how that was measured."""

    bacc: Estimate
    auc: float
    sensitivity: float
    specificity: float
    bacc_apparent: float
    stability: float | None
    folds: int
    repeats: int


class Marks(NamedTuple):
    """Check values by which training nodes are known again. See `lnfs.signature.overlap`."""

    whole: str
    features: tuple[str, ...]
    checks: str


class Training(NamedTuple):
    """What the model was fitted to, in counts, and with what."""

    nodes: int
    positive_nodes: int
    patients: int
    candidate_features: int
    seed: int
    tuning: dict[str, float]
    versions: dict[str, str]
    marks: Marks
