"""Steps that any test of the application may need. Like all steps, they run inside Slicer."""

import time

import qt
import slicer

NAME = "LNFeatureSelection"


def console(code):
    variables = vars(__import__("__main__"))
    exec(compile(code, "<console>", "exec"), variables)
    return variables.pop("result", None)


def quit_soon():
    qt.QTimer.singleShot(50, lambda: slicer.util.exit(0))


def logic():
    return slicer.util.getModuleLogic(NAME)


def section(name):
    return slicer.util.getModuleWidget(NAME).sections[name]


def open_module():
    slicer.util.selectModule(NAME)
    slicer.app.processEvents()


def wait_until(condition, timeout=200):
    """Let the application work until ``condition()`` holds."""
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        slicer.app.processEvents()
        time.sleep(0.005)


def pause(seconds):
    slicer.app.processEvents()  # what is already waiting may take longer than the pause
    end = time.monotonic() + seconds
    wait_until(lambda: time.monotonic() > end)


def click(widget, point=None):
    """Send a press and a release of the mouse to ``widget``, which must be on show and enabled."""
    assert widget.visible, "the control is hidden"
    assert widget.enabled, f"the control is disabled: {widget.toolTip}"
    if widget.focusPolicy & qt.Qt.ClickFocus:  # Qt does this for real clicks only
        widget.setFocus(qt.Qt.MouseFocusReason)
    point = qt.QPointF(point or widget.rect.center())
    for kind, held in ((qt.QEvent.MouseButtonPress, qt.Qt.LeftButton), (qt.QEvent.MouseButtonRelease, qt.Qt.NoButton)):
        qt.QApplication.sendEvent(widget, qt.QMouseEvent(kind, point, qt.Qt.LeftButton, held, qt.Qt.NoModifier))


def click_row(table, index):
    table.scrollToItem(table.item(index, 0))
    click(table.viewport(), table.visualItemRect(table.item(index, 0)).center())


def _message_boxes():
    return [box for box in slicer.app.topLevelWidgets() if box.inherits("QMessageBox") and box.visible]


def dismiss_messages():
    """Close the message boxes on show and return their texts."""
    boxes = _message_boxes()
    texts = [box.text for box in boxes]
    for box in boxes:
        box.close()
    return texts


def answer_next_dialog(answer):
    """Call ``answer(dialog)`` as soon as a modal dialog is on show."""

    def look():
        dialog = qt.QApplication.activeModalWidget()
        if dialog:
            answer(dialog)
        else:
            qt.QTimer.singleShot(20, look)

    qt.QTimer.singleShot(20, look)


def set_theme(dark):
    slicer.app.setStyle("Dark Slicer" if dark else "Light Slicer")
    slicer.app.setPalette(slicer.app.style().standardPalette())
    pause(0.3)


def screenshot(path, widget=None):
    """Save a picture of ``widget``, or of the whole window."""
    import ctk

    for _ in range(10):  # a change of size takes one round of events for each level of nesting
        pause(0.03)
    assert ctk.ctkWidgetsUtils.grabWidget(widget or slicer.util.mainWindow()).save(path)
