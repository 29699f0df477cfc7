"""The buttons that open and export a run's files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import qt
from slicer.i18n import tr as _

from LNFeatureSelectionLib.logic import Logic
from LNFeatureSelectionLib.ui.controls import Button, row
from LNFeatureSelectionLib.ui.errors import showing_errors
from LNFeatureSelectionLib.ui.paths import ask_where_to_save, open_outside


class RunFiles(qt.QWidget):
    """Open a past run, its report or its folder, or export from it. ``target`` gives the target on show."""

    def __init__(self, logic: Logic, target: Callable[[], str]) -> None:
        super().__init__()
        self._logic, self._target = logic, target
        self.open = Button(_("Open run…"), _("Show a past run, from the panel or the command line."), self._open)
        tip = _("Open the report in your browser. It names no patient, and prints well.")
        self.report = Button(_("Report"), tip, lambda: open_outside(logic.finished_run().report))
        tip = _("Open the folder with all of this run's files.")
        self.folder = Button(_("Folder"), tip, lambda: open_outside(logic.finished_run().folder))
        self.export = Button(_("Export"), _("Save a copy of a table, of the plot, or of everything."), lambda: None)
        self.exports = qt.QMenu(self.export)
        self.export.setMenu(self.exports)
        for text, name in {
            _("Features of every node (CSV)…"): "features.csv",
            _("Ranked selectors (CSV)…"): "summary.csv",
            _("Selected features (CSV)…"): "selected_features.csv",
            _("Box plot (PNG)…"): ".png",
            _("Box plot (SVG)…"): ".svg",
            _("Report (HTML)…"): "report.html",
            _("Everything, with patient IDs (ZIP)…"): None,
        }.items():
            self.exports.addAction(text).connect("triggered()", partial(self._export, name))
        layout = row(self.open, self.report, self.export, self.folder)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    def refresh(self) -> None:
        """Enable what the run allows."""
        run, runner = self._logic.run, self._logic.runner
        self.open.block(_("Wait for the run to end, or cancel it.") * (runner.busy and runner.name == "benchmark"))
        for button in (self.report, self.export, self.folder):
            button.block("" if run and run.finished else _("There is no finished run yet."))

    def _open(self) -> None:
        start = str(self._logic.results_folder)
        if folder := qt.QFileDialog.getExistingDirectory(self, _("Open a run's folder"), start):
            self._logic.open_run(folder)

    def _export(self, name: str | None) -> None:
        run = self._logic.finished_run()
        if name and name.startswith("."):
            name = run.plot("boxplot", self._target(), name).name
        suggestion = Path(self._logic.results_folder, name or f"{run.folder.name}.zip")
        with showing_errors():
            if path := ask_where_to_save(self, _("Export"), suggestion):
                self._logic.export(path, name)
