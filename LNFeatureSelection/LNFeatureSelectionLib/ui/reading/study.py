"""The section "Study": where the nodes come from, and the worklist."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import qt
from slicer.i18n import tr as _

from LNFeatureSelectionLib.reading.model import Scan
from LNFeatureSelectionLib.reading.room import ReadingRoom, Source
from LNFeatureSelectionLib.ui.controls import Button, Label, Section, row, set_tip
from LNFeatureSelectionLib.ui.errors import confirm, showing_errors
from LNFeatureSelectionLib.ui.reading.importing import copy_scans, source_button
from LNFeatureSelectionLib.ui.reading.worklist import Worklist
from lnfs.cohort.study import MANIFEST

_LAST_STUDY = "LNFeatureSelection/lastStudy"
_USUAL_SCANS = ("staging", "planning", "restaging")


def _line(*widgets: qt.QWidget) -> qt.QWidget:
    """A row that can be hidden as one."""
    line, layout = qt.QWidget(), row(*widgets)
    layout.setContentsMargins(0, 0, 0, 0)
    line.setLayout(layout)
    return line


class StudySection(Section):
    """Shows the scene's scans until a study is opened."""

    def __init__(self, room: ReadingRoom) -> None:
        super().__init__(_("1. Study"))
        self._room = room
        self._entered = False
        self._editing: Scan | None = None
        self._last = str(qt.QSettings().value(_LAST_STUDY) or "")
        self.summary, self.notice = Label(), Label(warning=True)
        self._make_study_buttons()
        self.worklist = Worklist(room)
        self.previous = Button(_("Previous"), _("Open the previous scan (Page Up)."), partial(room.step_scan, -1))
        self.next = Button(_("Next"), _("Open the next scan (Page Down)."), room.step_scan)
        self.next_unlabelled = Button(
            _("Next unlabelled"), _("Go to the next node without a class."), room.next_unlabelled
        )
        self._steps = _line(self.previous, self.next, self.next_unlabelled)
        self._make_fields()
        tip = _("The other version is kept in the study's folder “replaced”.")
        self.keep_mine = Button(_("Keep mine"), tip, partial(room.resolve_conflict, keep_mine=True))
        self.take_theirs = Button(_("Take the other"), tip, partial(room.resolve_conflict, keep_mine=False))
        self._versions = _line(self.keep_mine, self.take_theirs)
        self.body.addWidget(self.summary)
        self.body.addWidget(self.resume)
        self.body.addLayout(row(self.new, self.open, self.add, self.close_study))
        for widget in (self.worklist, self._steps, self._fields, self.notice, self._versions):
            self.body.addWidget(widget)
        room.changed.connect(self.refresh)

    def enter(self) -> None:
        """Look for what has changed meanwhile."""
        self._entered = True
        with showing_errors():
            self._room.refresh()

    def exit(self) -> None:
        """Stop drawing."""
        self._entered = False

    def cleanup(self) -> None:
        """Stop following the room."""
        self._room.changed.disconnect(self.refresh)

    def refresh(self) -> None:
        """Show the room as it is now."""
        room = self._room
        if room.study and str(room.study.folder) != self._last:
            self._last = str(room.study.folder)
            settings = qt.QSettings()
            settings.setValue(_LAST_STUDY, self._last)
            settings.sync()  # now, so that it is there after a crash
        if not self._entered:
            return
        scans, scan = room.scans(), room.scan
        unlabelled = sum(each.unlabelled for each in scans)
        self._show_study(scans, unlabelled)
        self.worklist.refresh()
        self.worklist.setVisible(bool(scans))
        self._steps.setVisible(len(scans) > 1)
        self.previous.block("" if scan and scan != scans[0] else _("There is no earlier scan."))
        self.next.block("" if scans and scan != scans[-1] else _("There is no later scan."))
        self.next_unlabelled.block("" if unlabelled else _("Every node has a class."))
        self._show_fields(scan)
        self.notice.say(room.notice)
        self._versions.setVisible(room.conflict)

    def _make_study_buttons(self) -> None:
        room = self._room
        tip = _("Make a folder that holds copies of your scans and saves contours and classes as you go.")
        self.new = source_button(_("New study"), tip, self._create)
        self.add = source_button(_("Add scans"), _("Copy more scans into this study."), self._add)
        self.open = Button(_("Open…"), _("Open a study's folder, at its last edit."), self._open)
        self.close_study = Button(_("Close"), _("Go back to the scene's segments. All is saved."), room.close_study)
        self.resume = Button("", _("Open the last study, at its last edit."), lambda: room.open_study(self._last))

    def _make_fields(self) -> None:
        self.patient, self.scan = qt.QLineEdit(), qt.QLineEdit()
        self.patient.placeholderText = _("ID or pseudonym")
        set_tip(self.patient, _("Whose scan this is. All nodes of a patient are held out together."))
        set_tip(self.scan, _("Staging, planning, restaging or any other name."))
        self._completer = qt.QCompleter(list(_USUAL_SCANS), self.scan)
        self._completer.caseSensitivity = qt.Qt.CaseInsensitive
        self.scan.setCompleter(self._completer)
        for field, change in ((self.patient, self._room.set_patient), (self.scan, self._room.set_scan_name)):
            field.setSizePolicy(qt.QSizePolicy.Ignored, qt.QSizePolicy.Fixed)  # or their size would widen the panel
            field.connect("editingFinished()", partial(self._commit, field, change))
            field.connect("returnPressed()", field.clearFocus)  # so that the next key labels, and is not typed
        self.remove = Button(_("Remove"), _("Take this scan out of the study."), self._remove)
        self._fields = _line(qt.QLabel(_("Patient:")), self.patient, qt.QLabel(_("Scan:")), self.scan, self.remove)
        for field in (self.patient, self.scan):
            self._fields.layout().setStretchFactor(field, 1)

    def _show_study(self, scans: list[Scan], unlabelled: int) -> None:
        study, nodes = self._room.study, sum(len(scan.nodes) for scan in scans)
        if study:
            text = _("{name}: {done} of {nodes} nodes labelled, in {scans} scans.")
            self.summary.say(
                text.format(name=study.folder.name, done=nodes - unlabelled, nodes=nodes, scans=len(scans))
            )
        elif scans:
            self.summary.say(_("These are the scene's scans. Make a study to have your work saved as you go."))
        else:
            self.summary.say(_("Make a study from your scans, or load a CT and its segmentation into Slicer."))
        set_tip(self.summary, str(study.folder) if study else "")
        self.resume.text = _("Continue “{name}”").format(name=Path(self._last).name[:40].replace("&", "&&"))
        self.resume.setVisible(not study and bool(self._last) and Path(self._last, MANIFEST).is_file())
        for button in (self.add, self.close_study, self.remove):
            button.setVisible(study is not None)

    def _show_fields(self, scan: Scan | None) -> None:
        self._fields.setVisible(scan is not None)
        for field, text in ((self.patient, scan.patient), (self.scan, scan.name)) if scan else ():
            if scan != self._editing or not field.modified:
                field.text = text
                field.cursorPosition = 0
        self._editing = scan

    def _commit(self, field: qt.QLineEdit, change: Callable[[str, Scan | None], None]) -> None:
        if field.modified and self._editing in self._room.scans():
            field.modified = False
            with showing_errors():
                change(field.text, self._editing)
            self.refresh()

    def _create(self, source: Source) -> None:
        start = str((Path(self._last).parent if self._last else Path.home()) / _("Lymph node study"))
        options = qt.QFileDialog.DontConfirmOverwrite
        if folder := qt.QFileDialog.getSaveFileName(self, _("Name the study's new folder"), start, "", "", options):
            copy_scans(partial(self._room.create_study, folder, source))

    def _add(self, source: Source) -> None:
        outcome = copy_scans(partial(self._room.add_scans, source))
        self.summary.say(f"{self.summary.text} {outcome}")

    def _open(self) -> None:
        if folder := qt.QFileDialog.getExistingDirectory(self, _("Choose the study's folder"), self._last):
            self._room.open_study(folder)

    def _remove(self) -> None:
        question = _("Take {scan} out of the study? Its contours are kept in the study's folder “replaced”.")
        if (scan := self._editing) and confirm(question.format(scan=scan.title), _("Remove")):
            self._room.remove_scan(scan)
