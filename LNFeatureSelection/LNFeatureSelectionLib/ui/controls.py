"""Small controls that the sections share. Each shows users' text as text, never as markup."""

import html
from collections.abc import Callable

import ctk
import qt

from LNFeatureSelectionLib.ui.errors import showing_errors

_NESTING = 10


def set_tip(widget: qt.QWidget, text: str) -> None:
    """Give ``widget`` a tooltip that wraps and shows ``text`` literally."""
    widget.setToolTip("<qt>{}</qt>".format(html.escape(text).replace("\n", "<br>")) if text else "")


def embolden(widget: qt.QWidget) -> None:
    """Set the widget's text in bold."""
    font = qt.QFont()
    font.setBold(True)
    widget.setFont(font)


def delayed(milliseconds: int, action: Callable[[], object]) -> qt.QTimer:
    """A timer that, once started, calls ``action`` one time and shows its errors."""

    def act() -> None:
        with showing_errors():
            action()

    timer = qt.QTimer()
    timer.setSingleShot(True)
    timer.interval = milliseconds
    timer.connect("timeout()", act)
    return timer


def is_dark() -> bool:
    """Whether the application's theme is dark."""
    return qt.QApplication.palette().color(qt.QPalette.Window).lightness() < 128


class Button(qt.QPushButton):
    """A button that shows its action's errors and, while disabled, says why in its tooltip.

    It drops the keyboard focus before it is disabled or hidden. Qt would pass it to the next control, scroll there,
    and so type the reader's next class key into a text field.
    """

    def __init__(self, text: str, tip: str, action: Callable[[], object]) -> None:
        super().__init__()
        self.text = text
        self.reason = ""
        self._tip = tip
        self._action = action
        set_tip(self, tip)
        self.connect("clicked()", self._act)

    def block(self, reason: str) -> None:
        """Disable the button for ``reason``; empty text enables it."""
        self.reason = reason
        if reason:
            self.clearFocus()
        self.enabled = not reason
        set_tip(self, reason or self._tip)

    def hideEvent(self, _event: qt.QHideEvent) -> None:
        self.clearFocus()

    def _act(self) -> None:
        with showing_errors():
            self._action()


class Label(qt.QLabel):
    """Plain text that wraps, can be copied, never widens the panel and takes no room while empty."""

    def __init__(self, text: str = "", *, warning: bool = False) -> None:
        super().__init__()
        self.textFormat = qt.Qt.PlainText
        self.wordWrap = True
        self.textInteractionFlags = qt.Qt.TextSelectableByMouse
        self.minimumWidth = 1  # or the longest word, such as a path, would set it
        self.text = text
        if warning:
            self.tint(230, 159, 0)
        if not text:
            self.hide()

    def tint(self, red: int, green: int, blue: int) -> None:
        """Set the text off by a translucent colour. Unlike a style sheet, this follows a change of theme."""
        palette = qt.QPalette()
        palette.setColor(qt.QPalette.Window, qt.QColor(red, green, blue, 50))
        self.setPalette(palette)
        self.autoFillBackground = True
        self.margin = 5

    def say(self, text: str) -> None:
        """Show ``text``, or hide the label if it is empty."""
        self.text = text
        self.setVisible(bool(text))


class Section(ctk.ctkCollapsibleButton):
    """A part of the panel. Add its controls to ``body``, and override the three steps of its life as needed."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.text = title
        self.body = qt.QVBoxLayout(self)

    def scroll_to_top(self) -> None:
        """Scroll the panel so that this section comes first."""
        for _level in range(_NESTING):  # a change of size climbs one level for each round of events
            qt.QApplication.sendPostedEvents(None, qt.QEvent.LayoutRequest)
        area = self.parentWidget()
        while area and not area.inherits("QScrollArea"):
            area = area.parentWidget()
        if area:
            area.verticalScrollBar().value = self.mapTo(area.widget(), qt.QPoint(0, 0)).y()

    def enter(self) -> None:
        """The user has switched to the module."""

    def exit(self) -> None:
        """The user has left the module."""

    def cleanup(self) -> None:
        """The module is about to be unloaded."""


def fold(title: str, tip: str) -> ctk.ctkCollapsibleGroupBox:
    """A closed box for expert settings. Give it a layout."""
    box = ctk.ctkCollapsibleGroupBox()
    box.title = title
    box.collapsedHeight = 8
    box.collapsed = True
    set_tip(box, tip)
    return box


def row(*widgets: qt.QWidget) -> qt.QHBoxLayout:
    """A layout with ``widgets`` side by side."""
    layout = qt.QHBoxLayout()
    for widget in widgets:
        layout.addWidget(widget)
    return layout
