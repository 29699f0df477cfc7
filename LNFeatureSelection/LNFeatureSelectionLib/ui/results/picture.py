"""A plot that fits the panel's width and can be enlarged."""

from collections.abc import Sequence
from pathlib import Path

import qt
import slicer
from slicer.i18n import tr as _

from LNFeatureSelectionLib.logic import Logic
from LNFeatureSelectionLib.ui.controls import is_dark, set_tip
from LNFeatureSelectionLib.worker import tasks
from LNFeatureSelectionLib.worker.job import Job
from LNFeatureSelectionLib.worker.runner import Runner

_WIDEST = 520


def _scaled(image: qt.QImage, width: int, height: int, density: float) -> qt.QPixmap:
    """``image`` within this size, with a pixel for each of the screen's own."""
    size = qt.QSize(round(width * density), round(height * density))
    picture = qt.QPixmap.fromImage(image.scaled(size, qt.Qt.KeepAspectRatio, qt.Qt.SmoothTransformation))
    picture.setDevicePixelRatio(density)
    return picture


class Picture(qt.QLabel):
    """Shows the file ``path``. A click opens ``large``, or else the same file, in a window of its own."""

    def __init__(self) -> None:
        super().__init__()
        self.path: Path | None = None
        self.large: Path | None = None
        self._image = qt.QImage()
        self._fitted = 0
        self.alignment = qt.Qt.AlignCenter
        self.textFormat = qt.Qt.PlainText
        self.wordWrap = True
        self.setSizePolicy(qt.QSizePolicy.Ignored, qt.QSizePolicy.Fixed)
        self.setCursor(qt.QCursor(qt.Qt.PointingHandCursor))
        set_tip(self, _("Click to enlarge."))
        self.hide()

    def show_file(self, path: Path | None) -> None:
        """Show the picture at ``path``, or take no room if there is none."""
        if path != self.path or path is None:
            self.path, self._image, self._fitted = path, qt.QImage(str(path)) if path else qt.QImage(), 0
        self.setVisible(not self._image.isNull())
        self._fit()

    def show_text(self, text: str) -> None:
        """Show ``text`` in the room of the last picture, so that the panel does not jump."""
        self.path, self._image, self.text = None, qt.QImage(), text
        self.setFixedHeight(max(self.minimumHeight, 4 * self.fontMetrics().height()))
        self.show()

    def resizeEvent(self, _event: qt.QResizeEvent) -> None:
        self._fit()

    def mouseReleaseEvent(self, event: qt.QMouseEvent) -> None:
        if event.button() == qt.Qt.LeftButton and self.path:
            self._enlarge(self.large if self.large and self.large.is_file() else self.path)

    def _fit(self) -> None:
        width = min(self.width, _WIDEST)
        if not self._image.isNull() and width != self._fitted:
            self._fitted, height = width, width * self._image.height() // self._image.width() + 1
            self.setPixmap(_scaled(self._image, width, height, self.devicePixelRatioF()))
            self.setFixedHeight(height)

    def _enlarge(self, path: Path) -> None:
        screen = slicer.app.desktop().availableGeometry(self)
        window, label = qt.QDialog(slicer.util.mainWindow()), qt.QLabel()
        room = round(0.85 * screen.width()), round(0.85 * screen.height())
        label.setPixmap(_scaled(qt.QImage(str(path)), *room, self.devicePixelRatioF()))
        layout = qt.QVBoxLayout(window)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(label)
        window.windowTitle = "LNFeatureSelection"
        window.setAttribute(qt.Qt.WA_DeleteOnClose)
        window.show()


class Plot(Picture):
    """A ``kind`` of plot of the logic's run, drawn in the background for the panel's width and theme."""

    def __init__(self, logic: Logic, kind: str) -> None:
        super().__init__()
        self._logic, self._kind, self._subject = logic, kind, ""
        self._wanted: Path | None = None
        self._drawer = Runner()
        self._drawer.changed.connect(self._show_drawn)

    def plot(self, subject: str, large: Path | None = None, upcoming: Sequence[str] = ()) -> None:
        """Show the plot of a target or a feature; with empty text, none. ``large`` stands in if it cannot be drawn.

        Starting a process takes far longer than drawing, so one that has to start also draws ``upcoming``.
        """
        self._subject, self.large = subject, large
        run, pictures, dark = self._logic.run, self._logic.pictures, is_dark()
        path = tasks.picture_path(pictures, self._kind, subject, dark) if subject and run else None
        if path == self._wanted:
            return
        self._wanted = path
        if run and path and not path.exists():
            self.show_text(_("Drawing…"))
            job = Job(tasks.draw, run.folder, pictures, self._kind, list(dict.fromkeys([subject, *upcoming])), dark)
            self._drawer.start("draw", job, lambda _result: None)
        else:
            self.show_file(path)
        if not path:
            self._drawer.cancel()

    def redraw(self) -> None:
        """Follow a change of theme."""
        self.plot(self._subject, self.large)

    def _show_drawn(self) -> None:
        if self._wanted and self._wanted.exists():
            self.show_file(self._wanted)
        elif self._wanted and (job := self._drawer.job) and job.error:
            self._wanted = None
            if self.large and self.large.is_file():
                self.show_file(self.large)
            else:
                self.show_text(_("The plot could not be drawn. {cause}").format(cause=job.error))
