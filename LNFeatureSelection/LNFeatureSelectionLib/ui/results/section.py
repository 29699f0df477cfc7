"""The section "Results"."""

from collections.abc import Callable
from datetime import datetime

import qt
import slicer
from slicer.i18n import tr as _

from LNFeatureSelectionLib.logic import Logic
from LNFeatureSelectionLib.ui.controls import Button, Label, Section, delayed, embolden, fold, is_dark, row, set_tip
from LNFeatureSelectionLib.ui.errors import confirm, showing_errors
from LNFeatureSelectionLib.ui.form import combo_box
from LNFeatureSelectionLib.ui.paths import ask_where_to_save
from LNFeatureSelectionLib.ui.results.details import Details
from LNFeatureSelectionLib.ui.results.files import RunFiles
from LNFeatureSelectionLib.ui.results.picture import Plot
from LNFeatureSelectionLib.ui.results.ranking import Ranking
from LNFeatureSelectionLib.ui.status import Status, busy_reason, ensure_packages, in_panel_words
from lnfs.extraction.notes import VOXEL_SIZES_DIFFER
from lnfs.radiomics.settings import ExtractionSettings
from lnfs.runs.folder import Run
from lnfs.tables.words import counted

_LABEL_CHECK_MS = 60


def _headline(run: Run) -> str:
    cohort = run.info["cohort"]
    sizes = {name: counted(cohort[f"{name}s"], name) for name in ("node", "patient", "feature")}
    started = datetime.fromisoformat(run.info["started"]).astimezone()
    text = _("{node} of {patient}, {feature}. Run of {time}.").format(**sizes, time=f"{started:%Y-%m-%d %H:%M}")
    return _("Synthetic data: ") * run.synthetic + text


def _notes(run: Run) -> list[str]:
    notes = list(map(in_panel_words, run.notes))
    for kind, line in (("nodes", _("Nodes left out: {reasons}.")), ("columns", _("Columns left out: {reasons}."))):
        if reasons := run.info["cohort"][f"excluded_{kind}"]:
            counts = ", ".join(f"{count} ({reason})" for reason, count in reasons.items())
            notes.append(line.format(reasons=counts) + _(" excluded.csv lists them."))
    return notes


def _settings(run: Run) -> str:
    extraction = run.info.get("extraction")
    measured = ExtractionSettings.from_json(extraction["settings"]).describe() if extraction else ""
    return f"{measured} {_('Seed')} {run.info['settings']['seed']}.\n{run.folder}".lstrip()


class ResultsSection(Section):
    """Shows the logic's run, also while it is still running. ``resample`` runs again on voxels of one size."""

    def __init__(self, logic: Logic, resample: Callable[[], None]) -> None:
        super().__init__(_("4. Results"))
        self._logic = logic
        self._entered = False
        self._shown: Run | None = None
        self.selector = ""
        self.files = RunFiles(logic, lambda: self.target.currentText)
        self.headline, self.warning, self.notes, self.settings = Label(), Label(warning=True), Label(), Label()
        tip = _("Run the input and settings of the section Run, with every scan resampled to voxels of 1 mm.")
        self.resample = Button(_("Resample and run again"), tip, resample)
        self.target = combo_box()
        set_tip(self.target, _("The class that is told from the others."))
        self.verdict, self.boxplot, self.ranking = Label(), Plot(logic, "boxplot"), Ranking()
        self.verdict.tint(0, 114, 178)
        self.chosen, self.details = Label(), Details(logic)
        embolden(self.chosen)
        tip = _("Select features with this selector on all nodes, and save the classifier for use on new scans.")
        self.freeze = Button(_("Freeze signature…"), tip, self._freeze)
        self.status = Status(logic.runner, "fit")
        # The first check reads the run's features, which the plot need not wait for.
        self._label_check = delayed(_LABEL_CHECK_MS, lambda: self.warning.say(logic.outdated()))
        self._arrange()
        self.target.connect("activated(int)", self._choose_target)
        self.ranking.chosen.connect(self._choose_selector)
        logic.changed.connect(self.refresh)
        logic.room.changed.connect(self._update_state)
        logic.runner.changed.connect(self._update_state)

    def enter(self) -> None:
        """Show the run as it is now."""
        self._entered = True
        slicer.app.connect("paletteChanged(QPalette)", self._follow_theme)
        self._follow_theme()
        self.refresh()

    def exit(self) -> None:
        """Stop drawing."""
        self._entered = False
        self._label_check.stop()
        slicer.app.disconnect("paletteChanged(QPalette)", self._follow_theme)

    def cleanup(self) -> None:
        """End the processes that draw."""
        self.exit()
        self._clear_plots()

    def refresh(self) -> None:
        """Show the logic's run."""
        run = self._logic.run
        if run is None:
            self._clear_plots()
        if self._entered and run is not self._shown:
            self._shown = run
            self.warning.say("")
            with showing_errors():
                self._content.hide()  # and it stays so if the run's files turn out to be damaged
                if run:
                    self._show_run(run)
        self._update_state()

    def _arrange(self) -> None:
        self._about = fold(_("Settings of this run"), _("How the features were measured, and where the files are."))
        about = qt.QVBoxLayout(self._about)
        about.addWidget(self.settings)
        self._content, self._selector_part = qt.QWidget(), qt.QWidget()
        chosen, content = qt.QVBoxLayout(self._selector_part), qt.QVBoxLayout(self._content)
        heading = row(self.chosen, self.freeze)
        heading.setStretch(0, 1)
        chosen.addLayout(heading)
        chosen.addWidget(self.status)
        chosen.addWidget(self.details)
        for widget in (self.headline, self.warning, self.notes, self.resample):
            content.addWidget(widget)
        content.addLayout(row(qt.QLabel(_("Target:")), self.target))
        for widget in (self.verdict, self.boxplot, self.ranking, self._selector_part, self._about):
            content.addWidget(widget)
        for layout in (chosen, content):
            layout.setContentsMargins(0, 0, 0, 0)
        self.body.addWidget(self.files)
        self.body.addWidget(self._content)
        self._content.hide()

    def _show_run(self, run: Run) -> None:
        self.headline.say(_headline(run))
        self.notes.say("\n".join(_notes(run)))
        self.settings.say(_settings(run))
        self.resample.setVisible(any(note.startswith(VOXEL_SIZES_DIFFER) for note in run.notes))
        if run.targets != [self.target.itemText(index) for index in range(self.target.count)]:
            self.target.clear()
            self.target.addItems(run.targets)
        self._show_target(run)
        self._content.show()

    def _show_target(self, run: Run) -> None:
        target = self.target.currentText
        self.verdict.say(run.verdict(target))
        self.boxplot.plot(target if run.finished else "", run.plot("boxplot", target), run.targets)
        self.ranking.show_target(run, target)
        self._selector_part.setVisible(run.finished)
        self._show_selector(run, run.shortlist(target) if run.finished else "")

    def _show_selector(self, run: Run, selector: str) -> None:
        self.selector = selector
        self.ranking.mark(selector)
        self.chosen.say(selector)
        if selector:
            self.details.show_selector(run, self.target.currentText, selector)

    def _choose_target(self, _index: int) -> None:
        with showing_errors():
            if self._shown:
                self._show_target(self._shown)

    def _choose_selector(self, index: int) -> None:
        entry = self.ranking.entries[index]
        if self._shown and self._shown.finished:
            self._show_selector(self._shown, self.selector if "description" in entry else entry["selector"])

    def _update_state(self) -> None:
        if not self._entered:
            return
        run, runner = self._logic.run, self._logic.runner
        self.files.refresh()
        self.freeze.block(busy_reason(runner))
        self.resample.block(busy_reason(runner))
        self._label_check.stop()
        if run is None or run.finished:
            self._label_check.start()
        elif runner.busy and runner.name == "benchmark":
            self.warning.say(_("Still running. Selectors appear here as they finish."))
        else:
            self.warning.say(_("This run did not finish. These are the selectors that it got through."))

    def _follow_theme(self, *_palette: object) -> None:
        self._logic.dark_pictures = is_dark()
        self.boxplot.redraw()
        self.details.distribution.redraw()

    def _clear_plots(self) -> None:
        self.boxplot.plot("")
        self.details.distribution.plot("")

    def _freeze(self) -> None:
        run, target = self._logic.finished_run(), self.target.currentText
        question = _("The labels have changed since this run. The signature would be fitted to the old ones.")
        if self._logic.outdated() and not confirm(question, _("Freeze anyway")):
            return
        ensure_packages(self._logic)
        name = f"signature-{self.selector}-{run.info['targets'][target]['slug']}.json"
        if path := ask_where_to_save(self, _("Save the signature"), run.folder / name):
            self._logic.fit(self.selector, path, target=target, overwrite=True, wait=False)
