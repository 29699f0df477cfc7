"""Telling and asking the user, in dialogs whose text is never read as markup."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

import qt
import slicer
from slicer.i18n import tr as _

from lnfs.errors import InputError


def _dialog(icon: int, message: str, details: str) -> qt.QMessageBox:
    box = qt.QMessageBox(slicer.util.mainWindow())
    box.windowTitle = "LNFeatureSelection"
    box.icon = icon
    box.textFormat = qt.Qt.PlainText
    box.text = message
    box.detailedText = details
    return box


def show_error(message: str, details: str = "") -> None:
    """Log ``message`` and show it. The call returns at once; the dialog stays until it is dismissed."""
    logging.error("%s\n%s", message, details)
    if slicer.util.mainWindow():
        box = _dialog(qt.QMessageBox.Warning, message, details)
        box.standardButtons = qt.QMessageBox.Ok
        box.setAttribute(qt.Qt.WA_DeleteOnClose)
        box.open()


def confirm(question: str, action: str) -> bool:
    """Ask ``question``, with a button named ``action`` beside Cancel."""
    box = _dialog(qt.QMessageBox.Question, question, "")
    box.standardButtons = qt.QMessageBox.Ok | qt.QMessageBox.Cancel
    box.button(qt.QMessageBox.Ok).text = action
    answer = box.exec_()
    box.deleteLater()
    return answer == qt.QMessageBox.Ok


@contextmanager
def showing_errors() -> Iterator[None]:
    """Show what goes wrong in a user's action. Works as ``with`` and as a decorator."""
    try:
        yield
    except InputError as error:
        show_error(str(error))
    except OSError as error:
        show_error(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except Exception as error:  # in a Qt slot it would otherwise reach only the log
        show_error(_("Unexpected error: {error}").format(error=error), traceback.format_exc())
