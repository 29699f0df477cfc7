"""Synthetic feature tables shaped like the paper's: three nodes a patient, each on three scans."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from lnfs.evidence.findings import Findings
from lnfs.selection.folds import patients_by_class
from lnfs.selection.lda import balanced_accuracy
from lnfs.selection.phase import Tuning
from lnfs.selection.training import TrainingSet
from lnfs.validation.outcome import join_repeats, run_repeat
from lnfs.validation.problem import Problem
from lnfs.validation.settings import Validation

FEATURES = 107
ROWS_IN = {"patient": 9, "node": 3, "row": 1}
PATHOLOGIC, ECS = 182 / 252, 52 / 252
_FACTORS = 20


@cache
def _structure():
    """Families of features, a few of them large, that each follow one factor closely and the others a little."""
    rng = np.random.default_rng(0)
    reach = 1 / np.arange(1, _FACTORS + 1)
    loadings = rng.normal(size=(FEATURES, _FACTORS)) * reach**0.5 * 0.3
    loadings[np.arange(FEATURES), rng.choice(_FACTORS, FEATURES, p=reach / reach.sum())] += 1
    mixing = np.hstack([loadings, np.diag(rng.uniform(0.1, 0.6, FEATURES))])
    return (mixing / np.linalg.norm(mixing, axis=1, keepdims=True)).T, rng.uniform(0.01, 0.9, FEATURES)


@dataclass(frozen=True)
class Design:
    """Each ``unit`` has one class, positive with chance ``share``, which moves three factors by ``shift`` in all.

    ``patient_effect`` is the patient's share of each feature's variance. The node has half of the rest.
    """

    unit: str = "node"
    patient_effect: float = 0.2
    share: float = PATHOLOGIC
    shift: float = 0.0
    patients: int = 28

    def draw(self, rng):
        """A cohort with each class in at least five patients."""
        mixing, skew = _structure()
        groups = np.arange(9 * self.patients) // 9
        y = np.zeros(len(groups), bool)
        while min(patients_by_class(y, groups)) < 5:
            y = np.repeat(rng.random(len(groups) // ROWS_IN[self.unit]) < self.share, ROWS_IN[self.unit])
        rest = (1 - self.patient_effect) / 2
        latent = sum(
            np.repeat(rng.normal(0, variance**0.5, (len(groups) // rows, len(mixing))), rows, axis=0)
            for rows, variance in zip(ROWS_IN.values(), (self.patient_effect, rest, rest), strict=True)
        )
        latent[:, [0, 2, 5]] += self.shift * np.outer(y, [0.8, -0.48, 0.36])
        return Problem(np.arange(len(y)), np.exp(latent @ mixing * skew), y, groups, 5)

    def new_patients(self, rng):
        """The values and classes of one row from each of 4,000 patients, with as many of either class."""
        fresh = replace(self, patients=4000, share=0.5).draw(rng)
        return np.asfortranarray(fresh.values[::9]), fresh.y[::9]


def validate(problem, chains, repeats, seed):
    """The findings of a run on ``problem``."""
    validation = Validation(repeats=repeats, seed=seed)
    by_chain = zip(*(run_repeat(problem, chains, validation, repeat) for repeat in range(repeats)), strict=True)
    outcomes = {chain.name: join_repeats(parts) for chain, parts in zip(chains, by_chain, strict=True)}
    return Findings(problem, validation, outcomes)


def true_accuracies(problem, chains, values, y):
    """Each selector's BACC on new patients, when it learns from all of ``problem``, averaged over its own chance."""
    data = TrainingSet.prepare(problem.values, problem.y, problem.groups)
    models = [[chain.fit(data, (seed,), Tuning()) for seed in range(6 if chain.random else 1)] for chain in chains]
    return np.array([balanced_accuracy(np.array([model(values) > 0 for model in each]), y).mean() for each in models])
