"""Running tasks here, on a pool of processes or on a Dask cluster."""

import math
import os
import threading
import time
import warnings
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from lnfs.errors import InputError

Result = TypeVar("Result")
Tasks = Sequence[tuple[Any, ...]]

_POOL_SECONDS = 2.0  # work shorter than this is done before a pool would have paid for its start
_CONNECT_SECONDS = 15


class WorkerLost(OSError):
    """A worker process ended in the middle of its task."""


@dataclass(frozen=True)
class Workers:
    """Where tasks run: on ``jobs`` processes (None or -1: one for each core), or on the cluster at ``scheduler``."""

    jobs: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1 and self.jobs != -1:
            raise InputError(f"jobs must be 1 or more, or -1 for every core; got {self.jobs}.")

    def run(
        self,
        function: Callable[..., Result],
        tasks: Tasks,
        seconds: float = math.inf,
        on_death: Callable[[int], Result] | None = None,
    ) -> Generator[Result, None, None]:
        """Yield ``function(*task)`` for each task, in order, each computed with one BLAS thread.

        ``seconds`` is a guess at the time that all of them take on one core. The tasks of a worker that dies are run
        again. One that ends its worker even when run alone yields ``on_death(index)``, or raises `WorkerLost`.
        """
        short = self.jobs is None and seconds < _POOL_SECONDS
        if not self.scheduler and (self.jobs == 1 or len(tasks) < 2 or short):
            yield from (_call(function, task) for task in tasks)
            return
        done, alone = 0, False
        while done < len(tasks):
            try:
                with closing(self._elsewhere(function, tasks[done : done + 1 if alone else None])) as results:
                    for result in results:
                        done += 1
                        yield result
                alone = False
            except WorkerLost:
                if alone:
                    if on_death is None:
                        raise
                    yield on_death(done)
                    done += 1
                alone = not alone

    def _elsewhere(self, function: Callable[..., Result], tasks: Tasks) -> Generator[Result, None, None]:
        if self.scheduler:
            return _on_cluster(function, tasks, self.scheduler)
        return _on_pool(function, tasks, self.jobs or -1)


@cache
def _thread_pools() -> Any:
    import numpy  # noqa: F401  (its BLAS must be loaded to be found)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def one_thread() -> Any:
    """A context in which BLAS uses one thread, so that sums round the same on any number of cores."""
    return _thread_pools().limit(limits=1, user_api="blas")


def _call(function: Callable[..., Result], task: tuple[Any, ...]) -> Result:
    with one_thread():
        return function(*task)


def _end_with(parent: int) -> None:
    """End this worker when its parent has gone, as after a kill that left it no time to clean up."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":  # Windows keeps a dead parent's number
        threading.Thread(target=watch, daemon=True).start()


def _on_pool(function: Callable[..., Result], tasks: Tasks, jobs: int) -> Generator[Result, None, None]:
    import joblib
    from joblib.externals.loky import BrokenProcessPool

    with joblib.parallel_config("loky", inner_max_num_threads=1, initializer=_end_with, initargs=(os.getpid(),)):
        pool = joblib.Parallel(
            min(joblib.effective_n_jobs(jobs), max(len(tasks), 2)), return_as="generator", batch_size=1
        )
        results = pool(joblib.delayed(_call)(function, task) for task in tasks)
    try:
        for result in results:  # noqa: UP028  (yield from would close it before the warning is silenced)
            yield result
    except BrokenProcessPool as error:
        raise WorkerLost(
            "A worker process was ended twice, perhaps for lack of memory. "
            "The same command resumes; fewer --jobs need less memory."
        ) from error
    finally:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # that unused tasks were cancelled
            results.close()


def _on_cluster(function: Callable[..., Result], tasks: Tasks, address: str) -> Generator[Result, None, None]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise InputError('--scheduler needs the dask extra. In the project\'s folder: pip install ".[dask]"') from error
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"{address}: no Dask scheduler answers there ({error}).") from error
    with client:
        futures = [
            client.submit(_call, function, task, pure=False, priority=-place) for place, task in enumerate(tasks)
        ]
        futures.reverse()
        try:
            while futures:
                yield futures.pop().result()
        except KilledWorker as error:
            raise WorkerLost(f"{address}: one task ended several of the cluster's workers in turn.") from error
