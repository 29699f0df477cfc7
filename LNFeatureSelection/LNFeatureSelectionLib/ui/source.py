"""Choosing the nodes to work on: the reading room's, or those of a table or a folder."""

from pathlib import Path
from typing import Any

import qt
from slicer.i18n import tr as _

from LNFeatureSelectionLib.arguments import absolute
from LNFeatureSelectionLib.signals import Signal
from LNFeatureSelectionLib.ui.controls import delayed, fold, set_tip
from LNFeatureSelectionLib.ui.form import Form
from LNFeatureSelectionLib.ui.status import in_panel_words
from LNFeatureSelectionLib.worker import tasks
from LNFeatureSelectionLib.worker.job import Job
from LNFeatureSelectionLib.worker.runner import Runner

_TABLES = "Tables (*.csv *.tsv *.txt *.gz *.xlsx)"
_TYPING_MS = 300


class SourceChooser(qt.QWidget):
    """A file or folder is read in the background as soon as it is chosen. ``found`` is what `tasks.survey` found."""

    def __init__(self, *, for_prediction: bool = False) -> None:
        super().__init__()
        self.changed = Signal()
        self.found: dict[str, Any] | None = None
        self._for_prediction = for_prediction
        self._reader = Runner()
        self._typing = delayed(_TYPING_MS, self._read)
        self.form, self.columns = _source_form(), _columns_form()
        self._columns_box = fold(_("Columns"), _("Needed only where the table's column names are not the usual ones."))
        self._columns_box.setLayout(self.columns.layout)
        self.pairing = qt.QPlainTextEdit()
        self.pairing.readOnly = True
        self.pairing.lineWrapMode = qt.QPlainTextEdit.NoWrap
        self.pairing.setFixedHeight(8 * self.fontMetrics().height())
        set_tip(self.pairing, _("Which segmentations go with which scan. Check it before you run."))
        layout = qt.QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(self.form.layout)
        layout.addWidget(self._columns_box)
        layout.addWidget(self.pairing)
        self.form.changed.connect(self.read_again)
        self.columns.changed.connect(self.read_again)
        self._reader.changed.connect(self._show_failure)
        self.read_again()

    @property
    def uses_room(self) -> bool:
        """Whether the nodes are those of the scene or the open study."""
        return self.form.values()["kind"] == "room"

    @property
    def path(self) -> Path | None:
        """The chosen table or folder."""
        values = self.form.values()
        text = values.get(values["kind"])
        return absolute(text) if text else None

    def options(self) -> dict[str, Any]:
        """How the table is to be read."""
        return self.columns.values() if self.form.values()["kind"] == "table" else {}

    def blocker(self) -> str:
        """Why the chosen table or folder cannot be used yet."""
        if self.uses_room:
            return ""
        if self.path is None:
            return _("Choose the table or folder.")
        return _("Reading…") if self.found is None else in_panel_words(self.found.get("problem", ""))

    def read_again(self) -> None:
        """Forget what was found, and read the input once the user has stopped typing."""
        kind = self.form.values()["kind"]
        for name in ("table", "folder"):
            self.form.switch_on([name], kind == name, hide=True)
        self._columns_box.setVisible(kind == "table")
        self._reader.cancel()
        self._typing.start()
        self._show(None)

    def cleanup(self) -> None:
        """Stop reading."""
        self._typing.stop()
        self._reader.cancel()

    def _read(self) -> None:
        if path := self.path:
            options: dict[str, Any] = {**self.options(), "for_prediction": self._for_prediction}
            if "classes" in options:
                options["classes"] = absolute(options["classes"])
            if "include" in options:
                options["include"] = [name.strip() for name in options["include"].split(",") if name.strip()]
            self._reader.start("survey", Job(tasks.survey, path, options), self._show)

    def _show_failure(self) -> None:
        """A reader that is not installed yet is no reason to block the button that installs it."""
        if self._reader.job and self._reader.job.state == "failed":
            self._show({"columns": []})

    def _show(self, found: dict[str, Any] | None) -> None:
        self.found = found
        pairing = found.get("pairing", []) if found else []
        self.pairing.setPlainText("\n".join(pairing))
        self.pairing.setVisible(bool(pairing))
        if found:
            self.columns.suggest("class_column", found["columns"])
            self.columns.suggest("patient_column", found["columns"])
            if "-column" in found.get("problem", ""):
                self._columns_box.collapsed = False
        self.changed.emit()


def _source_form() -> Form:
    form = Form()
    kinds = {
        _("The nodes above (scene or study)"): "room",
        _("A cohort table or feature table"): "table",
        _("A folder of patients"): "folder",
    }
    form.choice("kind", _("Input"), _("Where the nodes come from."), kinds)
    tip = _("A table that lists images and segmentations, or one of features with a row for each node.")
    form.path("table", _("Table"), tip, _TABLES)
    form.path("folder", _("Folder"), _("A folder with a sub-folder of scans and segmentations for each patient."))
    return form


def _columns_form() -> Form:
    form, by_name = Form(), _("found by its name")
    form.name_of("class_column", _("Class column"), _("The column that holds each node's class."), by_name)
    form.name_of("patient_column", _("Patient column"), _("The column that says whose node a row is."), by_name)
    tip = _("Tick only if the table has no patient column and no patient has two rows.")
    form.flag("independent_rows", _("Independent rows"), tip)
    form.path("classes", _("Classes"), _("A second table that holds the classes, if the first does not."), _TABLES)
    tip = _("Further columns to use as features, with commas between. * matches anything.")
    form.text("include", _("Include"), tip, _("no further columns"))
    return form
