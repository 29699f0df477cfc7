"""Checking that a ``run.json`` has the shape that its readers rely on."""

import re
from typing import Any

# A dict lists the keys that must be there ("*" stands for every key), a list the shape of its items.
_FILE_NAME = re.compile(r"[\w+-][\w.+-]*")
_COUNT = {"nodes": int, "patients": int}
_SIDE = {"classes": [str], **_COUNT}
_TARGET = {"slug": _FILE_NAME, "positive": _SIDE, "negative": _SIDE, "mirror_of": str | None, "folds": int}
_RUNNING = {
    "state": re.compile("running|finished"),
    "settings": {"selectors": [str], "protocol": re.compile("grouped|paper"), "repeats": int, "seed": int, "by": str},
    "versions": {"*": str},
    "synthetic": bool,
    "notes": [str],
    "cohort": {**_COUNT, "features": int, "classes": {"*": _COUNT}},
    "targets": {"*": _TARGET},
    "files": [_FILE_NAME],
}
_FINISHED = {
    "cohort": {"excluded_nodes": {"*": int}, "excluded_columns": {"*": int}},
    "targets": {"*": {"best": str, "verdict": str}},
}


def _misfit(value: Any, shape: Any, place: str) -> str | None:
    if isinstance(shape, re.Pattern):
        return None if isinstance(value, str) and shape.fullmatch(value) else place
    kind: Any = type(shape) if isinstance(shape, dict | list) else shape
    if not isinstance(value, kind):
        return place
    parts = []
    if isinstance(shape, list):
        parts = [(item, shape[0], place) for item in value]
    elif isinstance(shape, dict):
        wanted = dict.fromkeys(value, shape["*"]) if "*" in shape else shape
        parts = [(value.get(key, ...), inner, f"{place}/{key}") for key, inner in wanted.items()]
    return next(filter(None, (_misfit(*part) for part in parts)), None)


def damaged_place(record: dict[str, Any]) -> str | None:
    """The first entry that is missing or of the wrong kind, as ``/cohort/nodes``."""
    return _misfit(record, _RUNNING, "") or (_misfit(record, _FINISHED, "") if record["state"] == "finished" else None)
