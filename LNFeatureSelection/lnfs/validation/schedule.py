"""Spreading the repeats of many selectors over the workers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

from lnfs.parallel import Workers
from lnfs.progress import Progress, silent
from lnfs.selection.chain import Chain
from lnfs.validation.outcome import Outcome, join_repeats, run_repeat
from lnfs.validation.problem import Problem
from lnfs.validation.settings import Validation


@dataclass(frozen=True)
class Batch:
    """Selectors that begin alike, and so run together on a problem."""

    problem: Problem
    chains: tuple[Chain, ...]

    @property
    def cost(self) -> int:
        """Rough milliseconds for one repeat."""
        rows, width = self.problem.values.shape
        size = (1 + rows / 500) * (1 + width / 500) / 2
        return 1 + round(self.problem.folds * size * sum(phase.cost for chain in self.chains for phase in chain.phases))


def make_batches(problem: Problem, chains: Sequence[Chain]) -> list[Batch]:
    """The chains, grouped by the family of their first phase."""
    families = defaultdict(list)
    for chain in chains:
        families[type(chain.phases[0]).__module__].append(chain)
    return [Batch(problem, tuple(members)) for members in families.values()]


def run_batches(
    batches: Sequence[Batch], validation: Validation, workers: Workers, progress: Progress = silent
) -> Iterator[tuple[Batch, dict[str, Outcome]]]:
    """Yield each batch, the quickest first, with its outcomes by selector name."""
    batches = sorted(batches, key=lambda batch: batch.cost)
    repeats = range(validation.repeats)
    tasks = [(batch.problem, batch.chains, validation, repeat) for batch in batches for repeat in repeats]
    done, total = 0, validation.repeats * sum(batch.cost for batch in batches)
    progress("Selecting features", done, total)
    with closing(workers.run(run_repeat, tasks, seconds=total / 1000)) as results:
        for batch in batches:
            finished = []
            for _ in repeats:
                finished.append(next(results))
                done += batch.cost
                progress("Selecting features", done, total)
            by_chain = zip(batch.chains, zip(*finished, strict=True), strict=True)
            yield batch, {chain.name: join_repeats(parts) for chain, parts in by_chain}
        next(results, None)


def cross_validate(
    problem: Problem, chains: Sequence[Chain], validation: Validation, workers: Workers, progress: Progress = silent
) -> dict[str, Outcome]:
    """The outcome of each chain on one problem, by name."""
    finished = run_batches(make_batches(problem, chains), validation, workers, progress)
    return {name: outcome for _, outcomes in finished for name, outcome in outcomes.items()}
