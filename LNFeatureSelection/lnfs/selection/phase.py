"""The contract of one phase of a selector."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from lnfs.errors import InputError, check_whole_number
from lnfs.selection.arrays import Indices
from lnfs.selection.lda import LinearScore, fit_lda
from lnfs.selection.training import TrainingSet


@dataclass(frozen=True)
class Tuning:
    """The settings of selectors that their names do not carry."""

    sda_ridge: float = 0.05
    population: int = 100
    generations: int = 50

    def __post_init__(self) -> None:
        if not 1e-6 <= self.sda_ridge <= 1e6:
            raise InputError(f"sda_ridge must lie between 1e-6 and 1e6; got {self.sda_ridge}.")
        check_whole_number("population", self.population, 2, 10_000)
        check_whole_number("generations", self.generations, 0, 10_000)


@dataclass(frozen=True)
class Phase(ABC):
    """One step that narrows the features. A subclass in a file of ``phases`` is found by its ``pattern``."""

    size: int | None = None
    """The most features that the phase keeps, if its name says so."""

    pattern: ClassVar[str] = ""
    """The phase's part of a selector's name. Named groups are whole numbers and fill the fields of that name."""
    usage: ClassVar[str] = ""
    """The name as users are shown it: ``RFEp``."""
    random: ClassVar[bool] = False
    classifier: ClassVar[str] = "LDA"
    """What `fit` does, in words for the outputs."""

    @classmethod
    def from_match(cls, match: re.Match[str]) -> Self:
        """The phase that a match of ``pattern`` names."""
        numbers = {key: int(text) for key, text in match.groupdict().items() if text}
        for key, number in numbers.items():
            check_whole_number(f"The {key} in {match[0]}", number, 1, 100_000)
        return cls(**numbers)

    @property
    def name(self) -> str:
        """The phase's part of the selector's reported name."""
        return self.usage.replace("p", str(self.size))

    @property
    def cost(self) -> float:
        """A rough running time in milliseconds, by which work is ordered and progress is measured."""
        return 1

    @abstractmethod
    def select(self, data: TrainingSet, rng: np.random.Generator, tuning: Tuning) -> Indices:
        """The positions in ``data`` to keep, in any order. Called only if ``data`` has more than ``size`` features."""

    def fit(self, data: TrainingSet) -> LinearScore:
        """The classifier on the kept features, if this is the selector's last phase."""
        return fit_lda(data)
