"""How long work reports on itself."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called as ``progress(stage, done, total)``, with ``done == 0`` when a stage begins."""


def silent(stage: str, done: int, total: int) -> None:
    """Report nothing."""
