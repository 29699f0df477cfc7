"""The section "Run"."""

from collections.abc import Mapping

import qt
import slicer
from slicer.i18n import tr as _

from LNFeatureSelectionLib.logic import Logic
from LNFeatureSelectionLib.ui.controls import Button, Label, Section, embolden, fold
from LNFeatureSelectionLib.ui.form import Form
from LNFeatureSelectionLib.ui.run.selectors import Selectors
from LNFeatureSelectionLib.ui.run.settings import ExtractionForm, ValidationForm
from LNFeatureSelectionLib.ui.source import SourceChooser
from LNFeatureSelectionLib.ui.status import Status, busy_reason, ensure_packages
from lnfs.cohort.classes import NODE_CLASSES
from lnfs.errors import InputError
from lnfs.tables.words import counted
from lnfs.validation.targets import ECS_AMONG_PATHOLOGIC

_MOST_CLASSES_SHOWN = 8


def _count_lines(nodes: Mapping[str, int], patients: Mapping[str, int], unlabelled: int) -> list[str]:
    if not unlabelled and not any(nodes.values()):
        return []
    lines = [
        _("{name}: {nodes} of {patients}").format(
            name=name, nodes=counted(count, "node"), patients=counted(patients[name], "patient")
        )
        for name, count in nodes.items()
    ]
    if len(lines) > _MOST_CLASSES_SHOWN:
        lines[_MOST_CLASSES_SHOWN - 1 :] = [_("{count} classes in all").format(count=len(lines))]
    if unlabelled:
        lines.append(_("Without a class, and left out: {nodes}").format(nodes=counted(unlabelled, "node")))
    return lines


class RunSection(Section):
    """Input, selectors, folded settings, readiness, and the button."""

    def __init__(self, logic: Logic) -> None:
        super().__init__(_("3. Run"))
        self._logic = logic
        self._entered = False
        self.source, self.selectors = SourceChooser(), Selectors()
        self.extraction, self.validation, self.output = ExtractionForm(), ValidationForm(), Form()
        self.output.path("folder", _("Results folder"), _("Each run gets a new folder in here. None is overwritten."))
        self.demo = Button(_("Load demo"), _("Open a study of synthetic scans with labelled nodes."), self._load_demo)
        self.readiness, self.blocker = Label(), Label(warning=True)
        self.start = Button(_("Run benchmark"), _("Extract the features and compare the selectors."), self._start)
        self.start.minimumHeight = 2 * self.fontMetrics().height() + 4
        embolden(self.start)
        self.status = Status(logic.runner, "benchmark", "demo")
        self._extraction_box = fold(_("Extraction settings"), _("Which features are measured, and how."))
        self._extraction_box.setLayout(self.extraction.layout)
        validation_box = fold(_("Validation settings"), _("Targets, folds, repeats and further evidence."))
        validation_box.setLayout(self.validation.layout)
        for widget in (self.source, self.selectors, self._extraction_box, validation_box):
            self.body.addWidget(widget)
        self.body.addLayout(self.output.layout)
        self.body.addWidget(self.readiness)
        self.body.addWidget(self.blocker)
        buttons = qt.QHBoxLayout()
        buttons.addWidget(self.start, 1)
        buttons.addWidget(self.demo)
        self.demo.setSizePolicy(qt.QSizePolicy.Preferred, qt.QSizePolicy.Preferred)
        self.body.addLayout(buttons)
        self.body.addWidget(self.status)
        self.selectors.preset_chosen.connect(self.validation.follow_preset)
        self.selectors.choose("paper")
        for signal in (logic.room.changed, self.source.changed, self.selectors.changed):
            signal.connect(self.refresh)
        logic.runner.changed.connect(self._update_buttons)

    def enter(self) -> None:
        """Show what has changed meanwhile."""
        self._entered = True
        self.output["folder"].currentPath = str(self._logic.results_folder)
        self.output.changed.connect(self._set_results_folder)
        self.source.read_again()

    def exit(self) -> None:
        """Stop counting."""
        self._entered = False
        self.output.changed.disconnect(self._set_results_folder)

    def cleanup(self) -> None:
        """Stop reading the input."""
        self._entered = False
        self.source.cleanup()

    def offer_resampling(self) -> None:
        """Set cubic voxels of 1 mm, where the user can see and change that, and run again."""
        self.collapsed = self._extraction_box.collapsed = False
        self.extraction.resample(1.0)
        if self.start.reason:
            raise InputError(_("Resampling is set, but the run cannot start. ") + self.start.reason)
        self._start()

    def refresh(self) -> None:
        """Show what the input holds, and what blocks a run."""
        if not self._entered:
            return
        found = self.source.found or {}
        classes: Mapping[str, int] = {}
        lines, blockers = [], [self.source.blocker()]
        if self.source.uses_room:
            ready = self._logic.room.readiness()
            classes, blockers = ready.nodes, list(ready.blockers)
            lines = _count_lines(ready.nodes, ready.patients, ready.unlabelled)
        elif "counts" in found:
            classes = found["counts"]["nodes"]
            lines = [_("A table of {features}").format(features=counted(found["features"], "feature"))]
            lines += _count_lines(**found["counts"])
        elif "scans" in found:
            lines = [_("{scans} with segmentations, paired as above.").format(scans=counted(found["scans"], "scan"))]
        self.readiness.say("\n".join(lines))
        self.blocker.say("\n".join(filter(None, [*blockers, self.selectors.blocker()])))
        targets = list(classes or NODE_CLASSES)
        self.validation.suggest("target", targets + [ECS_AMONG_PATHOLOGIC] * (set(targets) == set(NODE_CLASSES)))
        self.validation.suggest("by", ["scan", *found.get("others", ())])
        self._extraction_box.setVisible("features" not in found)
        self._update_buttons()

    def _update_buttons(self) -> None:
        self.start.block(busy_reason(self._logic.runner) or self.blocker.text)
        self.demo.block(busy_reason(self._logic.runner))

    def _set_results_folder(self) -> None:
        self._logic.results_folder = self.output.values().get("folder")

    def _load_demo(self) -> None:
        self.source.form["kind"].currentIndex = 0
        self._logic.load_demo(wait=False)

    def _start(self) -> None:
        ensure_packages(self._logic)
        extraction = {} if "features" in (self.source.found or {}) else self.extraction.options()
        options = {**self.source.options(), **extraction, **self.validation.values()}
        with slicer.util.WaitCursor():
            self._logic.benchmark(self.source.path, selectors=self.selectors.names(), wait=False, **options)
