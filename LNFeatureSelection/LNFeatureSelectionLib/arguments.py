"""Python keywords as the options of an ``lnfs`` command."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from lnfs.files import PathLike

_PATHS = ("out", "params", "classes")


def absolute(path: PathLike) -> Path:
    """``path`` as the worker, which has another working folder, will find it."""
    return Path(os.path.abspath(Path(path).expanduser()))  # noqa: PTH100  (Path.absolute keeps "..")


def command_line(command: str, *paths: PathLike, options: Mapping[str, Any]) -> list[str]:
    """``bin_width=10`` becomes ``--bin-width=10``, True a flag, and a list its items. None and False are left out."""
    argv = [command, *(str(absolute(path)) for path in paths)]
    for name, value in options.items():
        if value is not None and value is not False:
            argv += _option(name, value)
    return argv


def _option(name: str, value: Any) -> list[str]:
    flag = "--" + name.replace("_", "-")
    if value is True:
        return [flag]
    if name in _PATHS:
        return [f"{flag}={absolute(value)}"]
    items = list(map(str, value if isinstance(value, Iterable) and not isinstance(value, str) else [value]))
    if name == "range":
        return [flag, *items]
    if name == "target":
        return [f"{flag}={item}" for item in items]
    return [f"{flag}={','.join(items)}"]
