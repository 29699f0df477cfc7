"""What a reader does in the sections Study and Label."""

import gc

import qt
import slicer
import vtk

from app.steps.common import answer_next_dialog, click, click_row, logic, open_module, pause, section, wait_until
from LNFeatureSelectionLib.reading.dicom import dicom_series


def start():
    open_module()
    qt.QApplication.setActiveWindow(slicer.util.mainWindow())


def send_key(name, repeating=False):
    """Press and release a key. Qt looks for a shortcut first, as it does for the keyboard."""
    key = getattr(qt.Qt, f"Key_{name}")
    for kind in (qt.QEvent.KeyPress, qt.QEvent.KeyRelease):
        event = qt.QKeyEvent(kind, key, qt.Qt.NoModifier, name.lower() * (len(name) == 1), repeating)
        qt.QApplication.sendEvent(qt.QApplication.focusWidget() or slicer.util.mainWindow(), event)


def press(*names):
    for name in names:
        qt.QApplication.setActiveWindow(slicer.util.mainWindow())
        pause(0.05)
        send_key(name)
    pause(0.05)


def type_ahead(*names):
    """Press keys without waiting for the application to draw."""
    for name in names:
        send_key(name)


def type_into(field_name, text):
    field = getattr(section("study"), field_name)
    field.setFocus()
    field.selectAll()
    press(*text.upper(), "Return")


def _choose_path(path, then=None):
    def answer(dialog):
        slicer.util.findChild(dialog, "fileNameEdit").text = path
        if then:
            qt.QTimer.singleShot(0, then)
        dialog.accept()

    answer_next_dialog(answer)


def _trigger(button, words):
    assert button.visible
    next(action for action in button.menu().actions() if words in action.text).trigger()


def new_study_from_table(table, folder):
    _choose_path(table, lambda: _choose_path(folder))
    _trigger(section("study").new, "cohort table")


def new_study_from_dicom(folder, pseudonyms):
    """Tick every series, and return what the dialog listed and why it would not go on before the pseudonyms."""
    seen = []

    def answer(_modal):
        dialog = next(each for each in gc.get_objects() if type(each).__name__ == "SeriesDialog")
        click(dialog.all)
        rows = [[dialog.table.item(row, at).text() for at in range(1, 5)] for row in range(dialog.table.rowCount)]
        seen.extend([rows, dialog.ok.reason])
        for row, name in enumerate(pseudonyms):
            dialog.table.item(row, 1).setText(name)
        qt.QTimer.singleShot(0, lambda: _choose_path(folder))
        click(dialog.ok)

    answer_next_dialog(answer)
    _trigger(section("study").new, "DICOM")
    return seen


def import_dicom(database, *folders):
    from DICOMLib import DICOMUtils

    DICOMUtils.openTemporaryDatabase(database)
    for folder in folders:
        DICOMUtils.importDicom(folder)


def patients_of_loaded_series():
    from DICOMLib import DICOMUtils

    for series in dicom_series():
        DICOMUtils.loadSeriesByUID([series.uid])
    return [scan.patient for scan in logic().room.scans()]


def push(name, button):
    click(getattr(section(name), button))
    pause(0.05)


def choose_node(index):
    click_row(section("label").table, index)
    pause(0.05)


def paint(right=0.0):
    """Dab the brush on the axial view, so many millimetres to the right of its centre."""
    brush, view = section("label").editor.widget.activeEffect(), slicer.app.layoutManager().sliceWidget("Red")
    brush.setCommonParameter("BrushDiameterIsRelative", 0)
    brush.setCommonParameter("BrushAbsoluteDiameter", 6)
    centre = [view.mrmlSliceNode().GetSliceToRAS().GetElement(axis, 3) for axis in range(3)]
    x, y, _ = view.sliceView().convertRASToXYZ([centre[0] + right, *centre[1:]])
    slicer.util.clickAndDrag(view, start=(int(x), int(y)), end=(int(x) + 1, int(y)), steps=3)
    pause(0.4)


def shown():
    """What the two sections say."""
    pause(0.25)
    study, label, room = section("study"), section("label"), logic().room
    editor = label.editor.widget
    return {
        "summary": study.summary.text,
        "worklist": study.worklist.rows,
        "notice": study.notice.text,
        "nodes": label.table.rows,
        "faults": label.faults.text,
        "chosen": room.node and [room.scan.patient, room.scan.name, room.node.name],
        "voxels": room.node and room.inspect() and room.inspect().voxels,
        "tool": editor and editor.activeEffect() and editor.activeEffect().name,
        "classes": [node.node_class for node in room.nodes()],
    }


def in_the_middle_of_the_views():
    """For each slice view, its volume's name and the segments under its centre."""
    found = []
    for name in ("Red", "Green", "Yellow"):
        view = slicer.app.layoutManager().sliceWidget(name)
        volume, segmentation = view.sliceLogic().GetBackgroundLayer().GetVolumeNode(), logic().room.scene_nodes()[1]
        centre = [view.mrmlSliceNode().GetSliceToRAS().GetElement(axis, 3) for axis in range(4)]
        to_index = vtk.vtkMatrix4x4()
        volume.GetRASToIJKMatrix(to_index)
        index = tuple(round(value) for value in to_index.MultiplyPoint(centre)[2::-1])
        segments = segmentation.GetSegmentation()
        under = [
            segments.GetSegment(segment_id).GetName()
            for segment_id in segments.GetSegmentIDs()
            if slicer.util.arrayFromSegmentBinaryLabelmap(segmentation, segment_id, volume)[index]
        ]
        found.append([volume.GetName(), *under])
    return found


def run_and_open_first_mistake():
    """Press Run benchmark, click the node that is most often misclassified, and return its row."""
    run, runner = section("run"), logic().runner
    click(run.selectors.quick)
    click(run.start)
    wait_until(lambda: not runner.busy)
    details = section("results").details
    details.tabs.currentIndex = 1
    pause(0.1)
    click_row(details.mistakes, 0)
    return details.mistakes.rows[0]


def unexplained_controls():
    """The visible controls of both sections, other than Segment Editor's, that have no tooltip."""
    kinds = ("QPushButton", "QLineEdit", "QComboBox", "QTableWidget")
    widgets = [each for name in ("study", "label") for each in slicer.util.findChildren(section(name))]
    own = [each for each in widgets if each.isWidgetType() and not section("label").editor.box.isAncestorOf(each)]
    return [str(each) for each in own if any(map(each.inherits, kinds)) and each.visible and not each.toolTip]
