"""A model's predictions for a set of nodes, and their files."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any

from lnfs.files import PathLike, write_csv, write_json
from lnfs.selection.arrays import Flags, Floats
from lnfs.signature.codec import checksum, encode
from lnfs.signature.destinations import LEADING_COLUMNS, check_predictions_destination, summary_path
from lnfs.signature.external import Performance
from lnfs.signature.model import Model
from lnfs.signature.text import describe_predictions
from lnfs.tables.feature_table import Exclusion, FeatureTable
from lnfs.tables.write import excluded_path, write_exclusions

FORMAT = "lnfs predictions"
FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False)
class Predictions:
    """For the n nodes of ``table``, in input order, and the model's d features."""

    model: Model
    table: FeatureTable
    score: Floats
    probability: Floats
    """Of the positive class, where ``prevalence`` of all nodes have it."""
    prevalence: float
    threshold: float
    """The probability above which a node is predicted positive."""
    contributions: Floats
    """(n, d): each row's sum, plus the model's offset, is the score."""
    out_of_range: Flags
    imputed: Flags
    """Both (n, d)."""
    validation: Performance | None
    notes: tuple[str, ...]
    inputs: tuple[Path, ...]
    """The files that `save` must not replace."""

    def __len__(self) -> int:
        return len(self.table)

    @property
    def predicted(self) -> Flags:
        """Whether each node is predicted positive."""
        return self.score > self.model.threshold

    @property
    def excluded(self) -> tuple[Exclusion, ...]:
        """The nodes that have no prediction, and why."""
        return tuple(left for left in self.table.excluded if left.kind == "node")

    def rows(self) -> Iterator[dict[str, Any]]:
        """The rows of the CSV file, by column name."""
        table, names, blank = self.table, self.model.names, ("",) * len(self)
        terms = [f"contribution_{name}" for name in names]
        for row, predicted in enumerate(self.predicted.tolist()):
            leading = (
                table.patients[row],
                table.scans[row],
                table.nodes[row],
                float(self.probability[row]),
                +predicted,
            )
            yield {
                **dict(zip(LEADING_COLUMNS, leading, strict=True)),
                "predicted_class": self.model.target.label(predicted),
                "score": float(self.score[row]),
                "segment_id": table.columns.get("segment_id", blank)[row],
                "out_of_range": int(self.out_of_range[row].any()),
                "out_of_range_features": "; ".join(compress(names, self.out_of_range[row])),
                "imputed": int(self.imputed[row].sum()),
                "class": table.classes[row],
                "threshold": self.threshold,
                "prevalence": self.prevalence,
                "flags": table.columns.get("flags", blank)[row],
                **dict(zip(terms, self.contributions[row].tolist(), strict=True)),
            }

    def describe(self) -> str:
        """The counts, the validation if there is one, and the notes, as lines of text."""
        return describe_predictions(self)

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write NAME.csv, and beside it NAME.summary.json and NAME.excluded.csv. Earlier predictions are replaced."""
        path = Path(path).expanduser()
        check_predictions_destination(path, self.inputs, overwrite)
        summary = {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "selector": self.model.selector,
            "target": encode(self.model.target),
            "model_checksum": checksum(encode(self.model)),
            "synthetic_model": self.model.synthetic,
            "synthetic_input": self.table.synthetic,
            "nodes": len(self),
            "predicted_positive": int(self.predicted.sum()),
            "out_of_range": int(self.out_of_range.any(axis=1).sum()),
            "not_predicted": len(self.excluded),
            "prevalence": self.prevalence,
            "threshold": self.threshold,
            "validation": encode(self.validation),
            "notes": self.notes,
            "text": self.describe(),
        }
        write_csv(path, list(next(self.rows())), (row.values() for row in self.rows()))
        summary_path(path).unlink(missing_ok=True)  # after a crash, an old validation must not describe new rows
        write_exclusions(self.excluded, excluded_path(path))
        write_json(summary_path(path), summary)
