"""Handing files to and from the desktop."""

from pathlib import Path

import qt
from slicer.i18n import tr as _

from lnfs.errors import InputError


def ask_where_to_save(parent: qt.QWidget, title: str, suggestion: Path) -> Path | None:
    """Ask for a file with the suffix of ``suggestion``. The dialog asks before it gives one that exists."""
    dialog = qt.QFileDialog(parent, title, str(suggestion), f"*{suggestion.suffix}")
    dialog.acceptMode = qt.QFileDialog.AcceptSave
    dialog.defaultSuffix = suggestion.suffix.lstrip(".")
    path = Path(dialog.selectedFiles()[0]) if dialog.exec_() else None
    dialog.deleteLater()
    return path


def open_outside(path: Path) -> None:
    """Open a file or folder with the desktop's own program for it."""
    if not path.exists():
        raise InputError(_("{path}: no longer there.").format(path=path))
    if not qt.QDesktopServices.openUrl(qt.QUrl.fromLocalFile(str(path))):
        raise InputError(_("No program is set up to open {path}.").format(path=path))
