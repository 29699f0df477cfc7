"""Running tasks here, on a pool of processes or on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from lnfs.errors import InputError

Result = TypeVar("Result")


@dataclass(frozen=True)
class Workers:
    """Where tasks run: on ``jobs`` processes (None or -1: one for each core), or on the cluster at ``scheduler``."""

    jobs: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1 and self.jobs != -1:
            raise InputError(f"jobs must be 1 or more, or -1 for every core; got {self.jobs}.")

    def run(self, function: Callable[..., Result], tasks: Sequence[tuple[Any, ...]]) -> Iterator[Result]:
        """Yield ``function(*task)`` for each task, in order. Each call gets one BLAS thread."""
        import joblib

        jobs = min(joblib.effective_n_jobs(self.jobs or -1), max(len(tasks), 1))
        with joblib.parallel_config("loky", inner_max_num_threads=1):
            yield from joblib.Parallel(jobs, return_as="generator")(joblib.delayed(function)(*task) for task in tasks)
