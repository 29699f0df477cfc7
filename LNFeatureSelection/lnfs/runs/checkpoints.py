"""Finished batches on disk, so that a stopped run resumes."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from lnfs.files import replacing
from lnfs.validation.outcome import Outcome
from lnfs.validation.schedule import Batch


@dataclass(frozen=True)
class Checkpoints:
    """A file is named after all that its numbers depend on, so one from another input or setting is never found."""

    folder: Path
    record: dict[str, Any]

    def _path(self, batch: Batch) -> Path:
        causes = [self.record[key] for key in ("input_digest", "settings", "versions")]
        causes += [[chain.name for chain in batch.chains], batch.problem.rows.tolist(), batch.problem.y.tolist()]
        return self.folder / f"{hashlib.sha256(json.dumps(causes).encode()).hexdigest()[:24]}.npz"

    def save(self, batch: Batch, outcomes: dict[str, Outcome]) -> None:
        """Keep a batch's outcomes, unless it has a user's own selector, whose name does not say what it does."""
        if set(outcomes).isdisjoint(self.record["own_selectors"]):
            with replacing(self._path(batch)) as temporary:
                np.savez(temporary, *(part for chain in batch.chains for part in outcomes[chain.name]))

    def load(self, batch: Batch) -> dict[str, Outcome] | None:
        """A batch's outcomes, if they were kept."""
        try:
            with self._path(batch).open("rb") as file, np.load(file) as stored:
                parts = iter(stored.values())
                return {chain.name: Outcome(*[next(parts) for _ in Outcome._fields]) for chain in batch.chains}
        except (FileNotFoundError, BadZipFile, EOFError, ValueError):
            return None
