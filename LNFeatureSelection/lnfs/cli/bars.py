"""Progress bars on standard error."""

import sys
from typing import Any, Self


class Bars:
    """A `lnfs.progress.Progress` that draws one bar for each stage."""

    def __init__(self) -> None:
        self._bar: Any = None

    def __call__(self, stage: str, done: int, total: int) -> None:
        from tqdm import tqdm

        if self._bar is None or self._bar.desc != stage:
            self.__exit__()
            self._bar = tqdm(
                desc=stage,
                total=total,
                mininterval=0.1 if sys.stderr.isatty() else 10,
                bar_format="{desc:<24}{percentage:3.0f}% |{bar:30}| {elapsed}, {remaining} left",
            )
        self._bar.update(done - self._bar.n)
        if done >= total:
            self.__exit__()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None
