"""A store of results that can be lost or damaged at any time without harm."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from lnfs.files import replacing


def digest(*parts: object) -> str:
    """A name for JSON values that tells nothing about them."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def _path(key: str) -> Path:
    return Path(os.environ.get("LNFS_CACHE") or Path.home() / ".cache" / "lnfs") / f"{key}.json"


def recall(key: str) -> Any:
    """What was stored under ``key``; None if nothing was, or if it fails its checksum."""
    with suppress(OSError, ValueError, LookupError, TypeError, RuntimeError):
        stored = json.loads(_path(key).read_bytes())
        if stored["checksum"] == digest(key, stored["content"]):
            return stored["content"]
    return None


def remember(key: str, content: object) -> None:
    """Store JSON values under ``key``, if the folder can be written."""
    with suppress(OSError, RuntimeError), replacing(_path(key)) as temporary:
        temporary.write_text(json.dumps({"checksum": digest(key, content), "content": content}), "ascii")
