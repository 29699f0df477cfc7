"""What a user does in the sections Run, Results and Apply a signature."""

import os
import sys
from pathlib import Path

import qt
import slicer

from app.steps.common import NAME, answer_next_dialog, click, click_row, logic, open_module, pause, section, wait_until
from LNFeatureSelectionLib import dependencies

_CONTROLS = ("QPushButton", "QRadioButton", "QCheckBox", "QComboBox", "QAbstractSpinBox", "QLineEdit", "QTableView")
_CONTROLS += ("QTabBar", "QPlainTextEdit", "ctkPathLineEdit", "ctkCollapsibleGroupBox")


def start():
    """Open the module, and return the packages that this loaded."""
    before = set(sys.modules)
    open_module()
    loaded = {name.partition(".")[0] for name in sys.modules.keys() - before}
    logic().install_packages()
    return sorted(loaded)


def _has_tip(control):
    """A part of a composite control, such as a spin box's line, shows the tooltip of the whole."""
    parent = control.parentWidget()
    part = any(map(parent.inherits, ("QComboBox", "QAbstractSpinBox", "ctkPathLineEdit")))
    return bool(control.toolTip) or (part and _has_tip(parent))


def controls_with_and_without_tooltip():
    widgets = [widget for name in ("run", "results", "signature") for widget in section(name).findChildren("QWidget")]
    controls = [widget for widget in widgets if any(map(widget.inherits, _CONTROLS))]
    return len(controls), [control.className() for control in controls if not _has_tip(control)]


def load_into_scene(folder):
    """Load each segmentation, and tell the panel its volume."""
    for path in sorted(Path(folder).glob("*/*.seg.nrrd")):
        volume = slicer.util.loadVolume(str(path).replace(".seg.", "."), {"show": False})
        slicer.util.loadSegmentation(str(path)).SetReferenceImageGeometryParameterFromVolumeNode(volume)
    pause(0.3)


def fill_in(form, **values):
    """Set the controls of a form of the section Run."""
    run = section("run")
    forms = {"source": run.source.form, "columns": run.source.columns, "signature": section("signature").source.form}
    for name, value in values.items():
        control = (forms.get(form) or getattr(run, form))[name]
        if control.inherits("ctkPathLineEdit"):
            control.currentPath = value
        elif control.inherits("QComboBox"):
            (control.setEditText if isinstance(value, str) else control.setCurrentIndex)(value)
        elif control.inherits("QCheckBox"):
            control.checked = value
        else:
            (control.setText if isinstance(value, str) else control.setValue)(value)
    for source in (run.source, section("signature").source):
        wait_until(lambda source=source: source.path is None or source.found is not None)


def choose_preset(name):
    click(getattr(section("run").selectors, name), qt.QPoint(8, 8))


def tick_only(*names, others=""):
    selectors = section("run").selectors
    selectors.list.collapsed = False
    for name, box in selectors.boxes.items():
        if box.checked != (name in names):
            box.click()
    selectors.others.text = others


def run_state():
    run = section("run")
    return {
        "readiness": run.readiness.text,
        "reason": run.start.reason,
        "enabled": run.start.enabled,
        "pairing": run.source.pairing.toPlainText() if run.source.pairing.visible else "",
        "stage": run.status.stage.text if run.status.visible else "",
        "problem": run.status.problem.text if run.status.visible else "",
    }


def wait_for_the_worker():
    wait_until(lambda: not logic().runner.busy)


def press_run(button="start"):
    """Press the button and wait. Return what the panel showed meanwhile: stages, and rows of the ranking."""
    run, ranking = section("run"), section("results").ranking
    stages, rows = {}, set()

    def watch():
        if logic().runner.busy:
            stages[run.status.stage.text] = None
            rows.add(len(ranking.rows) * ranking.visible)
        return not logic().runner.busy

    slicer.util.findChild(slicer.util.mainWindow(), "ModulePanel").findChild("QScrollArea").ensureWidgetVisible(
        run.start
    )
    click(run.start if button == "start" else section("results").resample)
    wait_until(watch)
    pause(0.1)
    in_view = not section("results").headline.visibleRegion().isEmpty()
    return {"stages": list(stages), "rows": sorted(rows), "in_view": in_view}


def start_a_long_run():
    """Press the button, and return once selectors are being scored."""
    click(section("run").start)
    wait_until(lambda: section("results").ranking.visible or not logic().runner.busy)
    assert logic().runner.busy, logic().runner.job.error


def press_cancel():
    click(section("run").status.cancel)


def _drawn(plot):
    wait_until(lambda: plot.path or not plot.visible)
    return plot.visible and plot.pixmap.width()


def results():
    pause(0.15)
    shown = section("results")
    if not shown.headline.visible:
        return None
    return {
        "folder": logic().run.folder,
        "finished": logic().run.finished,
        "headline": shown.headline.text,
        "warning": shown.warning.text,
        "verdict": shown.verdict.text,
        "plot": _drawn(shown.boxplot),
        "plot_file": shown.boxplot.path,
        "ranking": shown.ranking.rows,
        "selector": shown.selector,
        "mistakes": _rows_on_page(1, shown.details.mistakes),
        "evidence": dict(_rows_on_page(2, shown.details.evidence)),
        "features": _rows_on_page(0, shown.details.features),
        "offers_resampling": shown.resample.visible,
    }


def choose_target(name):
    box = section("results").target
    box.currentIndex = box.findText(name)
    box.activated(box.currentIndex)


def click_selector(name):
    ranking = section("results").ranking
    click_row(ranking, [cells[0] for cells in ranking.rows].index(name))
    pause(0.1)


def _turn_to(page):
    details = section("results").details
    click(details.tabs, details.tabs.tabRect(page).center())
    pause(0.1)
    return details


def _rows_on_page(page, table):
    section("results").details.tabs.currentIndex = page if section("results").details.tabs.isTabEnabled(page) else 0
    return table.rows if table.visible else []


def click_feature(index):
    details = _turn_to(0)
    click_row(details.features, index)
    return details.meaning.text, _drawn(details.distribution)


def click_mistake(index):
    click_row(_turn_to(1).mistakes, index)
    volume = slicer.app.layoutManager().sliceWidget("Red").sliceLogic().GetBackgroundLayer().GetVolumeNode()
    return volume and volume.GetName()


def node_on_show():
    room = logic().room
    return room.scan.patient, room.scan.name, room.node.name, room.node.node_class


def enlarge_plot():
    """Click the plot, and return the width of the window that opens."""
    click(section("results").boxplot)
    (window,) = (dialog for dialog in slicer.util.mainWindow().findChildren("QDialog") if dialog.visible)
    width = window.width
    window.close()
    return width


def _give_path(path):
    def answer(dialog):
        slicer.util.findChild(dialog, "fileNameEdit").text = path
        dialog.accept()

    answer_next_dialog(answer)


def export(entry, path):
    _give_path(path)
    next(action for action in section("results").files.exports.actions() if action.text.startswith(entry)).trigger()


def open_past_run(folder):
    _give_path(folder)
    click(section("results").files.open)


def freeze(path):
    _give_path(path)
    click(section("results").freeze)
    wait_for_the_worker()
    return section("signature").model.text


def think_better_of_freezing():
    asked = []
    answer_next_dialog(lambda box: (asked.append(box.text), box.reject()))
    click(section("results").freeze)
    assert not logic().runner.busy
    return asked[0]


def predict():
    shown = section("signature")
    click(shown.start)
    wait_for_the_worker()
    click_row(shown.table, 0)
    room = logic().room
    return {
        "path": logic().predictions.path,
        "summary": shown.summary.text,
        "rows": shown.table.rows,
        "contributions": shown.contributions.rows,
        "on_nodes": [room.predictions.get(scan.run_id(node)) for scan in room.scans() for node in scan.nodes],
    }


def classes():
    return [node.node_class for node in logic().room.nodes()]


def press_run_without(requirements, agree):
    """Press the button while the packages of this file are needed and pip can reach none. Return the question."""
    asked = []

    def answer(box):
        asked.append(box.text)
        if agree:  # Slicer 5.12 shows pip's log in a dialog of its own
            qt.QTimer.singleShot(0, _close_next_message)
        box.button(qt.QMessageBox.Ok if agree else qt.QMessageBox.Cancel).click()

    usual, dependencies.REQUIREMENTS = dependencies.REQUIREMENTS, Path(requirements)
    os.environ["PIP_NO_INDEX"] = "1"
    try:
        answer_next_dialog(answer)
        click(section("run").start)
    finally:
        dependencies.REQUIREMENTS = usual
        del os.environ["PIP_NO_INDEX"]
    return asked[0]


def _close_next_message():
    box = qt.QApplication.activeModalWidget()
    if not (box and box.inherits("QMessageBox")):
        qt.QTimer.singleShot(50, _close_next_message)
    elif box.windowTitle != NAME:
        box.close()
