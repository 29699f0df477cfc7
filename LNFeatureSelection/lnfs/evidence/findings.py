"""Everything that a run has found for one two-class problem."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from lnfs.evidence.intervals import Estimate, PatientBootstrap
from lnfs.evidence.metrics import auc, stability
from lnfs.evidence.stand_ins import near_duplicates
from lnfs.selection.arrays import Flags, Floats, Indices
from lnfs.selection.chain import Chain
from lnfs.validation.outcome import Outcome
from lnfs.validation.problem import Problem
from lnfs.validation.settings import Validation

MEASURES = (
    "n_features",
    "bacc_heldout",
    "bacc_apparent",
    "stability",
    "bacc_low",
    "bacc_high",
    "auc",
    "sensitivity",
    "specificity",
)


@dataclass(eq=False)
class Findings:
    """``outcomes`` fills up, by name, as selectors and baselines finish."""

    problem: Problem
    validation: Validation
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    permuted: Floats | None = None
    """(permutations, selectors): held-out balanced accuracies with the classes swapped between patients."""
    _measures: dict[str, dict[str, Any]] = field(default_factory=dict)

    @cached_property
    def bootstrap(self) -> PatientBootstrap:
        """One set of resampled patients for every selector, which pairs their differences."""
        return PatientBootstrap(self.problem.y, self.problem.groups, self.validation.seed)

    @cached_property
    def usable(self) -> Flags:
        """The features that vary among these rows."""
        return np.fmax.reduce(self.problem.values) > np.fmin.reduce(self.problem.values)

    @cached_property
    def near_duplicates(self) -> list[Indices]:
        """For each feature, those that could stand in for it."""
        return near_duplicates(self.problem)

    def right(self, name: str) -> Floats:
        """The share of repeats in which each held-out row was classed right."""
        return ((self.outcomes[name].scores > 0) == self.problem.y).mean(axis=0)

    def best(self, names: list[str]) -> tuple[str, Estimate]:
        """The best of ``names``, and its balanced accuracy corrected for having been picked."""
        winner, corrected = self.bootstrap.best(np.array([self.right(name) for name in names]))
        return names[winner], corrected

    def repeats_itself(self, chain: Chain) -> bool:
        """Whether every selection is bound to be the same, because it has no chance in it and sees the same rows."""
        return not self.validation.held_out and not chain.random

    def measures(self, name: str, mirrored: bool = False) -> dict[str, Any]:
        """The `MEASURES` of one outcome, as means over the repeats; NaN for those that it does not have."""
        if name not in self._measures:
            self._measures[name] = dict.fromkeys(MEASURES, np.nan) | self._measure(name)
        found = self._measures[name]
        swapped = {"sensitivity": found["specificity"], "specificity": found["sensitivity"]}
        return found | (swapped if mirrored else {})

    def _measure(self, name: str) -> dict[str, float]:
        outcome, y = self.outcomes[name], self.problem.y
        selections = outcome.selected.reshape(-1, outcome.selected.shape[2])
        found = {"n_features": float(selections.sum(axis=1).mean()), "bacc_apparent": float(outcome.apparent.mean())}
        if selections.shape[1] == len(self.usable):
            found["stability"] = stability(selections[:, self.usable])
        if self.validation.held_out:
            right = self.right(name)
            found["bacc_heldout"], found["bacc_low"], found["bacc_high"] = self.bootstrap.accuracy(right)
            found["auc"] = float(np.mean([auc(scores, y) for scores in outcome.scores]))
            found["sensitivity"], found["specificity"] = float(right[y].mean()), float(right[~y].mean())
        return found
