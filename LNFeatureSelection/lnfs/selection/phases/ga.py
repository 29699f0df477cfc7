"""GA: genetic search for the features with the best balanced accuracy."""

from dataclasses import dataclass

import numpy as np

from lnfs.selection.arrays import Indices
from lnfs.selection.phase import Phase, Tuning
from lnfs.selection.subsets import SubsetScorer, draw_subsets
from lnfs.selection.training import TrainingSet


@dataclass(frozen=True)
class Genetic(Phase):
    """Genetic search."""

    size: int = 1
    pattern = r"GA(?P<size>\d{1,9})"
    usage = "GAp"
    random = True

    @property
    def cost(self) -> float:
        return 5 + self.size**2 / 40

    def select(self, data: TrainingSet, rng: np.random.Generator, tuning: Tuning) -> Indices:
        score = SubsetScorer(data)
        count = tuning.population
        population = draw_subsets(data.width, self.size, count, rng)
        fitness = score(population)
        for _ in range(tuning.generations):
            order = np.argsort(-fitness, kind="stable")[:count]
            population, fitness = population[order], fitness[order]
            parents = rng.integers(count, size=(3, 2, count)).min(axis=0)
            children = np.where(rng.random(population.shape) < 0.5, population[parents[0]], population[parents[1]])
            children[np.arange(count), rng.integers(self.size, size=count)] = rng.integers(data.width, size=count)
            population, fitness = np.concatenate([children, population]), np.concatenate([score(children), fitness])
        return population[fitness.argmax()]
