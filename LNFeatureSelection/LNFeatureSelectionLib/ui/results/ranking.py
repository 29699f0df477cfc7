"""The selectors and baselines of one target, best first."""

import qt
from slicer.i18n import tr as _

from LNFeatureSelectionLib.ui.controls import set_tip
from LNFeatureSelectionLib.ui.run.selectors import explain
from LNFeatureSelectionLib.ui.table import Table
from lnfs.runs.folder import Row, Run


def number(value: float | None) -> str:
    """Two decimals, or a dash for a value that is undefined."""
    return "–" if value is None else f"{value:.2f}"


def short_name(entry: Row) -> str:
    """A selector's name, or a baseline in a few words."""
    return (entry.get("description") or entry["selector"]).partition(" (")[0]


def with_interval(row: Row) -> str:
    """A row's held-out balanced accuracy and its 95% interval."""
    if row["bacc_heldout"] is None:
        return "–"
    return f"{row['bacc_heldout']:.2f} ({row['bacc_low']:.2f}–{row['bacc_high']:.2f})"


class Ranking(Table):
    """``entries`` are the run's rows in the order shown. Baselines that are not selectors of the run are in italics."""

    def __init__(self) -> None:
        super().__init__([""], _("Click a selector to see its features and its mistakes."), max_rows=10)
        self.entries: list[Row] = []
        self._held_out: bool | None = None

    def show_target(self, run: Run, target: str) -> None:
        """Show the selectors that have finished."""
        if run.held_out != self._held_out:
            self._name_columns(run.held_out)
        selectors = run.summary(target)
        names = {entry["selector"] for entry in selectors}
        baselines = [entry for entry in run.table("baselines", target) if entry["selector"] not in names]
        score = "bacc_heldout" if run.held_out else "bacc_apparent"
        self.entries = sorted([*selectors, *baselines], key=lambda entry: -entry[score])
        self.set_rows([self._cells(entry) for entry in self.entries])
        for index, entry in enumerate(self.entries):
            font = qt.QFont(self.font)
            font.setItalic("description" in entry)
            baseline = _("Baseline: {description}").format(description=entry.get("description"))
            self.item(index, 0).setFont(font)
            set_tip(self.item(index, 0), baseline if "description" in entry else explain(entry["selector"]))

    def mark(self, selector: str) -> None:
        """Highlight a selector's row."""
        self.clearSelection()
        for index, entry in enumerate(self.entries):
            if entry["selector"] == selector:
                self.selectRow(index)

    def _cells(self, entry: Row) -> list[str]:
        held_out = [with_interval(entry), number(entry["auc"])] if self._held_out else []
        stability = None if "description" in entry else entry["stability"]
        size = f"{entry['n_features']:.0f}"
        return [short_name(entry), size, *held_out, number(entry["bacc_apparent"]), number(stability)]

    def _name_columns(self, held_out: bool) -> None:
        self._held_out = held_out
        columns = {_("Selector"): _("Baselines are in italics."), _("n"): _("The mean number of features kept.")}
        if held_out:
            columns[_("Held-out")] = _("Balanced accuracy on other patients, with its 95% interval.")
            columns[_("AUC")] = _("The area under the ROC curve, on other patients.")
        columns[_("App.")] = _("Apparent balanced accuracy: on the nodes that it was fitted to. It flatters.")
        columns[_("Stab.")] = _(
            "Stability: 1 if the same features are always chosen, 0 if no more often than by chance."
        )
        self.set_headers(list(columns))
        for index, tip in enumerate(columns.values()):
            set_tip(self.horizontalHeaderItem(index), tip)
