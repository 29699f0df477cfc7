"""The Python packages that a run needs and Slicer does not bundle."""

import importlib
import re
import subprocess
import tempfile
import threading
from functools import cache
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from lnfs.errors import InputError

REQUIREMENTS = Path(__file__).resolve().parents[1] / "Resources" / "requirements.txt"

# Slicer is built against these. Replacing one breaks the application.
_BUNDLED = {"numpy", "scipy", "simpleitk", "pydicom"}
_installing = threading.Lock()


@cache
def _satisfied(requirement: Requirement) -> bool:
    try:
        return requirement.specifier.contains(metadata.version(requirement.name), prereleases=True)
    except metadata.PackageNotFoundError:
        return False


def missing_packages() -> list[Requirement]:
    """The packages that are absent or too old."""
    requirements = map(Requirement, REQUIREMENTS.read_text("utf-8").splitlines())
    missing = [requirement for requirement in requirements if not _satisfied(requirement)]
    if missing:  # only a complete set is remembered
        _satisfied.cache_clear()
    return missing


def constraints(missing: list[Requirement]) -> list[str]:
    """Pins that keep every installed package as it is, Slicer's and other extensions', apart from ``missing``."""
    free = {canonicalize_name(requirement.name) for requirement in missing}
    if outdated := sorted(free & _BUNDLED):
        raise InputError(f"This Slicer's {' and '.join(outdated)} is too old. Please use Slicer 5.10 or later.")
    versions: dict[str, str] = {}
    for package in metadata.distributions():
        if "Name" in package.metadata:  # an interrupted install leaves a folder without one
            versions.setdefault(canonicalize_name(package.name), package.version)
    return [f"{name}=={version}" for name, version in sorted(versions.items()) if name not in free]


def install_packages() -> None:
    """Install what is missing, from wheels only. Slicer waits meanwhile."""
    import slicer

    if _installing.locked():  # Slicer 5.10 goes on taking clicks while pip works
        raise InputError("The packages are being installed. Please wait.")
    missing = missing_packages()
    if not missing:
        return
    with _installing, tempfile.TemporaryDirectory(prefix="lnfs-pip-") as folder:
        pins, log = Path(folder, "constraints.txt"), Path(folder, "pip.log")
        pins.write_text("\n".join(constraints(missing)), "utf-8")
        log.touch()
        options = ["--only-binary=:all:", "--retries=1", "--constraint", str(pins), "--log", str(log)]
        try:
            slicer.util.pip_install([*options, *map(str, missing)])
        except subprocess.CalledProcessError as error:
            raise InputError(_failure(missing, log.read_text("utf-8", "replace"))) from error
        finally:
            importlib.invalidate_caches()


def _failure(missing: list[Requirement], log: str) -> str:
    cause = "".join(f"\npip said: {error}" for error in re.findall(r"ERROR: (.*)", log)[:1])
    return (
        f"Could not install {', '.join(requirement.name for requirement in missing)}. Labelling works without them."
        f"{cause}\n\nCheck the network connection and proxy, and that you may write to Slicer's folder, then try "
        "again. On a computer without a network, copy the packages' wheels into a folder and start Slicer with the "
        "environment variables PIP_NO_INDEX=1 and PIP_FIND_LINKS=that folder."
    )
