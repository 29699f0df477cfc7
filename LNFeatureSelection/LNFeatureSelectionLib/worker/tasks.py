"""What the worker can do. Each task takes JSON values and a progress function, and returns an exit status."""

from lnfs.cli import main
from lnfs.progress import Progress


def command(argv: list[str], progress: Progress) -> int:
    """Run ``lnfs`` with these arguments."""
    return main(argv, progress)
