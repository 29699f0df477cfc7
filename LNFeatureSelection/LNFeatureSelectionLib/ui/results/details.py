"""One selector's features, mistakes and further evidence."""

from collections.abc import Iterator, Sequence

import qt
from slicer.i18n import tr as _

from LNFeatureSelectionLib.logic import Logic
from LNFeatureSelectionLib.ui.controls import Label, delayed, set_tip
from LNFeatureSelectionLib.ui.errors import showing_errors
from LNFeatureSelectionLib.ui.results.picture import Picture, Plot
from LNFeatureSelectionLib.ui.results.ranking import number, short_name, with_interval
from LNFeatureSelectionLib.ui.table import Table
from lnfs.radiomics.names import describe_feature, readable_name
from lnfs.runs.folder import Row, Run

_MOST_ROWS = 200
_DRAWN_AHEAD = 12
_FILL_MS = 20  # after the plot and the ranking are on the screen


def _often(count: int, out_of: int) -> str:
    return f"{count}/{out_of}"


def _refill(table: Table, rows: Sequence[Sequence[str]]) -> None:
    table.set_rows(rows)
    table.clearSelection()
    table.scrollToTop()


def _evidence(run: Run, target: str, selector: str) -> Iterator[tuple[str, str]]:
    for entry in run.table("summary", target, selector):
        yield _("Sensitivity"), number(entry["sensitivity"])
        yield _("Specificity"), number(entry["specificity"])
    baselines = {entry["selector"]: short_name(entry) for entry in run.table("baselines", target)}
    for lead in run.table("differences", target, selector):
        value = f"{lead['difference']:+.2f} ({lead['low']:+.2f} to {lead['high']:+.2f})"
        yield _("Lead over {baseline}").format(baseline=baselines[lead["baseline"]]), value
    for test in run.table("permutations", target, selector):
        yield _("Permutation test, p"), f"{test['p_value']:.3g}"
        yield _("p, allowing for the other selectors"), f"{test['p_adjusted']:.3g}"
    for group in run.table("subgroups", target, selector)[:_MOST_ROWS]:
        name = f"{run.info['settings']['by']} {group['value'] or '–'}"
        yield _("{group}, {nodes} nodes").format(group=name, nodes=group["nodes"]), with_interval(group)


class Details(qt.QWidget):
    """Three pages under one row of tabs. Each takes only the height that it needs."""

    def __init__(self, logic: Logic) -> None:
        super().__init__()
        self._logic = logic
        self._subject: tuple[Run, str, str] | None = None
        self._filled: set[int] = set()
        self._features: list[Row] = []
        self._mistakes: list[Row] = []
        tip = _("How often each feature was chosen. Click one to see its values by class.")
        self.features = Table([_("Feature"), _("Type"), _("Chosen")], tip, max_rows=10)
        self.meaning, self.distribution = Label(), Plot(logic, "distribution")
        tip = _("How often each node was misclassified when its patient was held out. Click one to open its scan.")
        self.mistakes = Table([_("Patient"), _("Scan"), _("Node"), _("Class"), _("Wrong")], tip, stretch=2, max_rows=10)
        tip = _("On held-out patients. Leads are paired differences in balanced accuracy, with 95% intervals.")
        self.evidence, self.curve = Table([_("Measure"), _("Value")], tip, max_rows=12), Picture()
        self.tabs = qt.QTabBar()
        self._filling = delayed(_FILL_MS, lambda: self._fill(self.tabs.currentIndex))
        set_tip(self.tabs, _("What to show of the chosen selector."))
        layout = qt.QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.tabs)
        self._pages = []
        for title, *widgets in (
            (_("Features"), self.features, self.meaning, self.distribution),
            (_("Misclassified"), self.mistakes),
            (_("Evidence"), self.evidence, self.curve),
        ):
            page = qt.QWidget()
            page_layout = qt.QVBoxLayout(page)
            page_layout.setContentsMargins(0, 0, 0, 0)
            for widget in widgets:
                page_layout.addWidget(widget)
            self.tabs.addTab(title)
            self._pages.append(page)
            layout.addWidget(page)
        self.tabs.connect("currentChanged(int)", self._turn_to)
        self._turn_to(0)
        self.features.chosen.connect(self._show_feature)
        self.mistakes.chosen.connect(lambda index: logic.show_node(self._mistakes[index]))

    def show_selector(self, run: Run, target: str, selector: str) -> None:
        """Show one selector of a finished run. A page's files are read only when it is turned to."""
        self._subject, self._filled = (run, target, selector), set()
        for index in (1, 2):
            self.tabs.setTabEnabled(index, run.held_out)
        self._filling.start()

    def _turn_to(self, shown: int) -> None:
        for index, page in enumerate(self._pages):
            page.setVisible(index == shown)
        with showing_errors():
            self._fill(shown)

    def _fill(self, page: int) -> None:
        if self._subject and page not in self._filled:
            (self._fill_features, self._fill_mistakes, self._fill_evidence)[page](*self._subject)
            self._filled.add(page)

    def _fill_features(self, run: Run, target: str, selector: str) -> None:
        self._features = run.table("selected_features", target, selector)[:_MOST_ROWS]
        _refill(self.features, [(f["name"], f["type"], _often(f["count"], f["out_of"])) for f in self._features])
        fixed = any(feature["repeats_itself"] for feature in self._features)
        self.meaning.say(_("This selector has no chance in it, so the counts say nothing about stability.") * fixed)
        self.distribution.plot("")

    def _fill_mistakes(self, run: Run, target: str, selector: str) -> None:
        self._mistakes = nodes = run.table("misclassified", target, selector)[:_MOST_ROWS]
        rows = [(n["patient"], n["scan"], n["node"], n["class"], _often(n["wrong"], n["out_of"])) for n in nodes]
        _refill(self.mistakes, rows)

    def _fill_evidence(self, run: Run, target: str, selector: str) -> None:
        _refill(self.evidence, list(_evidence(run, target, selector)))
        self.curve.show_file(run.plot("curve", target) if run.table("curve", target) else None)

    def _show_feature(self, index: int) -> None:
        feature = self._features[index]
        lines = [describe_feature(feature["feature"])]
        if others := [readable_name(name) for name in feature["stand_ins"].split("; ") if name]:
            count = _often(feature["count_with_stand_ins"], feature["out_of"])
            line = _("Chosen {count} times, counting the near-duplicates that took its place: {others}.")
            lines.append(line.format(count=count, others=", ".join(others)))
        self.meaning.say("\n".join(lines))
        following = (self._features[index:] + self._features[:index])[:_DRAWN_AHEAD]
        self.distribution.plot(feature["feature"], upcoming=[each["feature"] for each in following])
