"""Reading a run folder. The panel, the report and the command line all show a run through this."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lnfs.errors import InputError
from lnfs.evidence import FEW_FEATURES
from lnfs.files import PathLike, read_csv, read_json
from lnfs.runs.record_check import damaged_place

if TYPE_CHECKING:
    from lnfs.tables.feature_table import FeatureTable

FORMAT, FORMAT_VERSION = "lnfs-run", 1
RECORD = "run.json"
PARTIAL = "partial"
"""The sub-folder of an unfinished run, with its checkpoints and the summary so far."""

Row = dict[str, Any]

_AS_GOOD = 0.02  # a difference in BACC that no cohort of the usual size can resolve

_WHOLE = {"repeat", "fold", "row", "predicted", "count", "out_of", "count_with_stand_ins", "wrong", "size", "nodes"}
_WHOLE |= {"patients", "permutations", "repeats_itself"}
_REAL = {
    "n_features",
    "stability",
    "auc",
    "sensitivity",
    "specificity",
    "score",
    "difference",
    "low",
    "high",
    "p_value",
}
_REAL |= {"p_adjusted", "false_positive_rate", "bacc_heldout", "bacc_apparent", "bacc_low", "bacc_high"}


def _typed(column: str, text: str) -> Any:
    if column in _WHOLE or column in _REAL:
        return (int(text) if column in _WHOLE else float(text)) if text else None
    return text


@dataclass(frozen=True)
class Run:
    """A run, finished or not. ``info`` is its ``run.json``."""

    folder: Path
    info: dict[str, Any] = field(repr=False)
    _tables: dict[str, list[Row]] = field(default_factory=dict, repr=False, compare=False)

    @property
    def finished(self) -> bool:
        """Whether every file is written."""
        return bool(self.info["state"] == "finished")

    @property
    def targets(self) -> list[str]:
        """The names of the targets; ``info["targets"]`` describes each."""
        return list(self.info["targets"])

    @property
    def held_out(self) -> bool:
        """False under the paper's protocol, whose scores are all apparent."""
        return bool(self.info["settings"]["protocol"] == "grouped")

    @property
    def synthetic(self) -> bool:
        """Whether the data are the demo's."""
        return bool(self.info["synthetic"])

    @property
    def notes(self) -> list[str]:
        """What the user should know about this run, with no identifier or path."""
        return list(self.info["notes"])

    @property
    def report(self) -> Path:
        """The report's file."""
        return self.folder / "report.html"

    def verdict(self, target: str) -> str:
        """What the data supports; empty until the run has finished."""
        return str(self.info["targets"][target].get("verdict", ""))

    def best(self, target: str) -> str:
        """The selector with the highest score; empty until the run has finished."""
        return str(self.info["targets"][target].get("best", ""))

    def shortlist(self, target: str) -> str:
        """Whose features to show first: the most stable of the best selectors that keep about ten."""
        everything = self.summary(target)
        learning = [row for row in everything if not row["selector"].startswith(("RND", "HCFR", "ALL"))]
        ranked = [row for row in learning if row["n_features"] <= FEW_FEATURES] or learning or everything
        near = [row for row in ranked if row[self._score] >= ranked[0][self._score] - _AS_GOOD]
        return str(max(near, key=lambda row: row["stability"] or 0)["selector"])

    def plot(self, kind: str, target: str, suffix: str = ".png") -> Path:
        """The file of a plot, such as ``boxplot_ecs.png``."""
        return self.folder / f"{kind}_{self.info['targets'][target]['slug']}{suffix}"

    def table(self, name: str, target: str | None = None, selector: str | None = None) -> list[Row]:
        """The rows of ``NAME.csv``, with numbers as numbers and None for empty ones; none if the run lacks the table.

        An unfinished run has only ``summary`` and ``baselines``, as far as they have got.
        """
        if name not in self._tables:
            self._tables[name] = self._read(f"{name}.csv")
        rows = [row for row in self._tables[name] if target is None or row.get("target") == target]
        return [row for row in rows if selector is None or row.get("selector") == selector]

    def summary(self, target: str | None = None) -> list[Row]:
        """The selectors, best first: by held-out BACC or, under the paper's protocol, by apparent BACC."""
        rows = self.table("summary", target)
        if any(row.get(self._score) is None for row in rows) or (self.finished and target in self.targets and not rows):
            raise InputError(f"{self.folder / 'summary.csv'}: does not have the scores that {RECORD} describes.")
        return sorted(rows, key=lambda row: -row[self._score])

    def features(self) -> "FeatureTable":
        """The analysed nodes. ``row`` in the other tables counts in this one."""
        from lnfs.inputs import load_table

        return load_table(self.folder / "features.csv")

    @property
    def _score(self) -> str:
        return "bacc_heldout" if self.held_out else "bacc_apparent"

    def _read(self, name: str) -> list[Row]:
        if self.finished and name not in self.info["files"]:
            return []
        path = self.folder / name if self.finished else self.folder / PARTIAL / name
        try:
            rows = read_csv(path)
            if rows and len(rows[0]) == 1:
                raise ValueError("its cells are not separated by commas")
            return [{column: _typed(column, text) for column, text in row.items()} for row in rows]
        except FileNotFoundError as error:
            if not self.finished:
                return []
            raise InputError(f"{path}: missing from the run folder.") from error
        except ValueError as error:
            raise InputError(f"{path}: damaged or edited, and no longer as the run wrote it ({error}).") from error


def open_run(folder: PathLike) -> Run:
    """Open a run folder."""
    path = Path(folder) / RECORD
    if not path.is_file():
        raise InputError(f"{folder}: not a run folder, it has no {RECORD}.")
    info = read_json(path, FORMAT, FORMAT_VERSION)
    if place := damaged_place(info):
        raise InputError(f"{path}: damaged, {place} is missing or of the wrong kind.")
    return Run(Path(folder), info)
