"""GA: genetic search for the features with the best balanced accuracy."""

from dataclasses import dataclass

import numpy as np

from lnfs.selection.arrays import Indices
from lnfs.selection.folds import inner_splits
from lnfs.selection.phase import Phase, Tuning
from lnfs.selection.subsets import Fitness, SwapScorer, draw_subsets, score_subsets
from lnfs.selection.training import TrainingSet

_BROOD = 10
_BREEDERS = 0.2  # of the population
_RESTLESSNESS = 0.2  # further mutations for a brood, once as many candidates as a set has neighbours have failed


@dataclass(frozen=True)
class Genetic(Phase):
    """Maximises the BACC on the training rows, or on grouped inner folds of them, over sets of at most ``size``.

    A candidate has ``size`` genes, each naming a feature, so none is ever oversize. A generation is bred in broods:
    two parents, picked by tournament, are crossed gene by gene, and each child of the brood mutates one gene of that
    cross. The best child of each brood then competes with the earlier breeders. Siblings differ so little that one
    matrix inverse scores them all. When the best fitness stalls, the crosses mutate too.
    """

    size: int = 1
    pattern = r"GA(?P<size>\d{1,9})(?!\d|_CV)"
    usage = "GAp"
    random = True

    @property
    def cost(self) -> float:
        return 5 + self.size**2 / 80

    def _fitness(self, data: TrainingSet, rng: np.random.Generator) -> Fitness:
        return SwapScorer(data)

    def select(self, data: TrainingSet, rng: np.random.Generator, tuning: Tuning) -> Indices:
        score, size = self._fitness(data, rng), self.size
        brood = max(count for count in range(1, _BROOD + 1) if tuning.population % count == 0)
        broods, breeders = tuning.population // brood, max(2, round(_BREEDERS * tuning.population))
        population = draw_subsets(data.width, size, tuning.population, rng)
        fitness = score_subsets(score, population)

        shape = (tuning.generations, broods)
        all_parents = rng.integers(breeders, size=(2, tuning.generations, 2, broods)).min(axis=0)
        all_slots, all_genes = (rng.integers(limit, size=(*shape, brood)) for limit in (size, data.width))
        crossings, chances = rng.random((2, *shape, size), np.float32)
        strangers = rng.integers(data.width, size=(*shape, size))
        first_child, first_gene = np.arange(broods) * brood, np.arange(broods) * size
        best, stalled = 0.0, 0
        for parents, slots, genes, crossing, chance, stranger in zip(
            all_parents, all_slots, all_genes, crossings < 0.5, chances, strangers, strict=True
        ):
            order = (-fitness).argsort(kind="stable")[:breeders]
            population, fitness = population.take(order, axis=0), fitness.take(order)
            best, stalled = fitness.item(0), stalled + tuning.population if fitness.item(0) == best else 0
            if best == 1:
                break
            crosses = np.where(crossing, *population.take(parents, axis=0))
            if stalled:
                np.copyto(crosses, stranger, where=chance < min(_RESTLESSNESS * stalled / (size**2 * data.width), 0.5))
            children = score(crosses, slots, genes)
            fittest = children.argmax(axis=1) + first_child
            crosses.put(slots.take(fittest) + first_gene, genes.take(fittest))
            population, fitness = (
                np.concatenate([crosses, population]),
                np.concatenate([children.take(fittest), fitness]),
            )
        return population[fitness.argmax()]


class GeneticCv(Genetic):
    """The same search, scored by the mean BACC over patient-grouped inner folds."""

    pattern = r"GA(?P<size>\d{1,9})_CV"
    usage = "GAp_CV"

    @property
    def cost(self) -> float:
        return 4 * super().cost

    def _fitness(self, data: TrainingSet, rng: np.random.Generator) -> Fitness:
        scorers = []
        for train, test in inner_splits(data.y, data.groups, rng):
            inner = TrainingSet(data.z[train], data.y[train], data.groups[train], data.scaling)
            scorers.append(SwapScorer(inner, data.z[test], data.y[test]))
        return lambda bases, slots, genes: np.mean([scorer(bases, slots, genes) for scorer in scorers], axis=0)
