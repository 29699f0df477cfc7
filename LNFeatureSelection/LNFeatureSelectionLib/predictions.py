"""Predictions as ``lnfs predict`` wrote them."""

from dataclasses import dataclass, field
from pathlib import Path

from lnfs.files import read_csv, read_json

_CONTRIBUTION = "contribution_"


@dataclass(frozen=True)
class SavedPredictions:
    """``rows`` are those of the CSV file at ``path``, as text. ``source`` is the input, or None for the scene."""

    path: Path
    source: Path | None
    summary: str = field(repr=False)
    """Counts, what the probability means and, where the nodes have classes, the validation."""
    rows: list[dict[str, str]] = field(repr=False)

    @classmethod
    def read(cls, path: Path, source: Path | None) -> "SavedPredictions":
        """Read the table at ``path`` and the summary beside it."""
        from lnfs.signature.destinations import summary_path
        from lnfs.signature.predictions import FORMAT, FORMAT_VERSION

        return cls(path, source, read_json(summary_path(path), FORMAT, FORMAT_VERSION)["text"], read_csv(path))

    def contributions(self, row: int) -> list[tuple[str, float]]:
        """What each feature adds to a node's score, the strongest first."""
        cells = self.rows[row].items()
        terms = [
            (name.removeprefix(_CONTRIBUTION), float(text)) for name, text in cells if name.startswith(_CONTRIBUTION)
        ]
        return sorted(terms, key=lambda term: -abs(term[1]))

    def captions(self, positive: str) -> dict[tuple[str, str, str], str]:
        """A few words for each node, by patient, scan and segment ID. ``positive`` names the probability's class."""

        def caption(row: dict[str, str]) -> str:
            of_what = "" if row["predicted"] == "1" else f"{positive}: "
            return f"{row['predicted_class']} ({of_what}{probability(row)}{', out of range' * far_off(row)})"

        return {(row["patient"], row["scan"], row["segment_id"]): caption(row) for row in self.rows}


def probability(row: dict[str, str]) -> str:
    """The probability of the positive class, never rounded to a certainty."""
    value = float(row["probability"])
    return "<0.01" if value < 0.01 else ">0.99" if value > 0.99 else f"{value:.2f}"


def far_off(row: dict[str, str]) -> bool:
    """Whether the node lies so far outside the training range that its prediction is a guess."""
    return row["out_of_range"] == "1"
