"""The section "Apply a signature"."""

import qt
import slicer
from slicer.i18n import tr as _

from LNFeatureSelectionLib.logic import Logic
from LNFeatureSelectionLib.predictions import SavedPredictions, far_off, probability
from LNFeatureSelectionLib.reading.readiness import scan_problems
from LNFeatureSelectionLib.ui.controls import Button, Label, Section, fold, row
from LNFeatureSelectionLib.ui.errors import showing_errors
from LNFeatureSelectionLib.ui.form import Form
from LNFeatureSelectionLib.ui.paths import open_outside
from LNFeatureSelectionLib.ui.source import SourceChooser
from LNFeatureSelectionLib.ui.status import Status, busy_reason, ensure_packages, in_panel_words
from LNFeatureSelectionLib.ui.table import Table
from lnfs.radiomics.names import readable_name


class SignatureSection(Section):
    """A frozen signature, the nodes to apply it to, and its predictions."""

    def __init__(self, logic: Logic) -> None:
        super().__init__(_("5. Apply a signature"))
        self._logic = logic
        self._entered = False
        self._shown: SavedPredictions | None = None
        self.collapsed = True
        self.open = Button(_("Open signature…"), _("Open a signature that was frozen earlier."), self._open)
        self.model_name, self.model, self.source = Label(), Label(), SourceChooser(for_prediction=True)
        self.settings = _settings_form()
        self.blocker = Label(warning=True)
        tip = _("Measure the nodes as the signature was measured, and predict their class. No label is changed.")
        self.start = Button(_("Predict"), tip, self._start)
        self.status = Status(logic.runner, "predict")
        self.summary = Label()
        tip = _(
            "The probability is that of the positive class. ⚠ marks a node far outside the training range. "
            "Click a node to see it, and what each feature says."
        )
        self.table = Table([_("Node"), _("Predicted"), _("Prob."), _("Labelled")], tip, max_rows=7)
        self.table.verticalHeader().defaultSectionSize += self.fontMetrics().height()  # a title has two lines
        tip = _("What each feature adds to the node's score. Positive values speak for the positive class.")
        self.contributions = Table([_("Feature"), _("Contribution")], tip, max_rows=10)
        tip = _("Open the folder with predictions.csv and its summary.")
        self.folder = Button(_("Show predictions.csv"), tip, self._show_folder)
        self._arrange()
        self.table.chosen.connect(self._choose)
        logic.changed.connect(self.refresh)
        for signal in (logic.room.changed, logic.runner.changed, self.source.changed):
            signal.connect(self._update_button)

    def enter(self) -> None:
        """Show what has changed meanwhile."""
        self._entered = True
        self.source.read_again()
        self.refresh()

    def exit(self) -> None:
        """Stop drawing."""
        self._entered = False

    def cleanup(self) -> None:
        """Stop reading the input."""
        self.exit()
        self.source.cleanup()

    def refresh(self) -> None:
        """Show the logic's signature and predictions."""
        if not self._entered:
            return
        path, model = self._logic.model_path, self._logic.model
        self.model_name.say(path.name if path else _("Freeze a signature under Results, or open one."))
        description = in_panel_words(model.describe()) if model else ""
        if description != self.model.text:
            self.collapsed = False
        self.model.say(description)
        self._about.setVisible(model is not None)
        if self._logic.predictions is not self._shown:
            self._about.collapsed = self._logic.predictions is not None
            with showing_errors():
                self._show(self._logic.predictions)
        self._update_button()

    def _arrange(self) -> None:
        heading = row(self.model_name, self.open)
        heading.setStretch(0, 1)
        self.body.addLayout(heading)
        self._about = fold(_("About this signature"), _("Its features, and how it did on held-out patients."))
        self._about.collapsed = False
        qt.QVBoxLayout(self._about).addWidget(self.model)
        settings = fold(_("Prediction settings"), _("The prevalence that the probabilities assume."))
        settings.setLayout(self.settings.layout)
        for widget in (self._about, self.source, settings, self.blocker, self.start, self.status):
            self.body.addWidget(widget)
        for widget in (self.summary, self.table, self.contributions, self.folder):
            self.body.addWidget(widget)
        self._show(None)

    def _show(self, predictions: SavedPredictions | None) -> None:
        self._shown = predictions
        self.summary.say(in_panel_words(predictions.summary) if predictions else "")
        self.table.clearSelection()
        self.table.set_rows(
            [
                (_title(node), node["predicted_class"], probability(node) + " ⚠" * far_off(node), node["class"])
                for node in (predictions.rows if predictions else ())
            ]
        )
        self.table.setVisible(predictions is not None)
        self.folder.setVisible(predictions is not None)
        self.contributions.hide()

    def _choose(self, index: int) -> None:
        assert self._shown
        node = self._shown.rows[index]
        far = node["out_of_range_features"].split("; ")
        self.contributions.set_rows(
            [
                (readable_name(name), _("out of range, ") * (name in far) + f"{value:+.2f}")
                for name, value in self._shown.contributions(index)
            ]
        )
        self.contributions.show()
        if node["segment_id"]:
            self._logic.show_predicted_node(index)

    def _show_folder(self) -> None:
        assert self._shown
        open_outside(self._shown.path.parent)

    def _update_button(self) -> None:
        if not self._entered:
            return
        reason = _("Freeze or open a signature first.")
        if self._logic.model:
            problems = scan_problems(self._logic.room.scans(), "") if self.source.uses_room else [self.source.blocker()]
            reason = "\n".join(problems)
        self.blocker.say(reason if self._logic.model else "")
        self.open.block(busy_reason(self._logic.runner))
        self.start.block(busy_reason(self._logic.runner) or reason)

    def _open(self) -> None:
        start = str(self._logic.results_folder)
        if path := qt.QFileDialog.getOpenFileName(self, _("Open a signature"), start, "Signatures (*.json)"):
            self._logic.open_model(path)

    def _start(self) -> None:
        ensure_packages(self._logic)
        options = self.source.options() | self.settings.values()
        if "prevalence" in options:
            options["prevalence"] /= 100
        with slicer.util.WaitCursor():
            self._logic.predict(self.source.path, wait=False, **options)


def _title(node: dict[str, str]) -> str:
    return f"{node['patient']}\n{node['scan']} {node['node']}".strip()


def _settings_form() -> Form:
    form = Form()
    tip = _("The share of positive nodes that you expect. It changes the probabilities, not the predicted classes.")
    form.number("prevalence", _("Prevalence"), tip, (0, 99.9), 0.0, _("as in training")).suffix = " %"
    tip = _("Only for a signature from an imported table: the pyradiomics parameter file that its features came from.")
    form.path("params", _("Parameter file"), tip, "pyradiomics parameters (*.yaml *.yml *.json)")
    return form
