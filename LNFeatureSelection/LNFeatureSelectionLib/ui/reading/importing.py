"""The menus that make a study and add scans to it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import qt
import slicer
from slicer.i18n import tr as _

from LNFeatureSelectionLib.reading.room import Source
from LNFeatureSelectionLib.ui.controls import Button
from LNFeatureSelectionLib.ui.errors import show_error, showing_errors
from LNFeatureSelectionLib.ui.reading.dicom_dialog import choose_series
from lnfs.cohort.study_import import Added
from lnfs.progress import Progress

_NOTES_ON_SHOW = 4


class _StoppedError(Exception):
    """The user has pressed Stop."""


def source_button(text: str, tip: str, use: Callable[[Source], None]) -> Button:
    """A button with a menu of the places that scans can come from. ``use`` is called with the user's choice."""
    button = Button(text, tip, lambda: None)
    tables = _("Tables") + " (*.csv *.tsv *.txt *.xlsx)"
    pickers: dict[str, Callable[[], Source]] = {
        _("From a folder of patients…"): lambda: qt.QFileDialog.getExistingDirectory(
            button, _("Choose the folder with one sub-folder for each patient")
        ),
        _("From a cohort table…"): lambda: qt.QFileDialog.getOpenFileName(button, _("Choose the table"), "", tables),
        _("From the DICOM database…"): choose_series,
        _("From the scene"): lambda: None,
    }

    def pick(picker: Callable[[], Source]) -> None:
        with showing_errors():
            source = picker()
            if source or source is None:
                use(source)

    menu = qt.QMenu(button)
    for title, picker in pickers.items():
        menu.addAction(title).connect("triggered()", partial(pick, picker))
    button.setMenu(menu)
    return button


def copy_scans(work: Callable[[Progress], Added]) -> str:
    """Do ``work`` behind a progress dialog, show what went wrong, and return a line on the outcome."""
    dialog = slicer.util.createProgressDialog(windowTitle=_("Study"), labelText=_("Looking for scans…"), maximum=0)
    dialog.windowModality = qt.Qt.ApplicationModal
    dialog.setCancelButtonText(_("Stop"))

    def progress(_stage: str, done: int, total: int) -> None:
        dialog.labelText = _("Copying scan {done} of {total}…").format(done=min(done + 1, total), total=total)
        dialog.maximum, dialog.value = total + 1, done
        slicer.app.processEvents()
        if dialog.wasCanceled:
            raise _StoppedError

    try:
        with suppress(_StoppedError):
            slicer.app.processEvents()
            added = work(progress)
            outcome, *notes = str(added).splitlines()
            if notes:
                show_error("\n\n".join([outcome, *notes[:_NOTES_ON_SHOW]]), str(added) * (len(notes) > _NOTES_ON_SHOW))
            return outcome
        return _("Stopped. Add the same scans again to copy the rest.")
    finally:
        dialog.close()
        dialog.deleteLater()
