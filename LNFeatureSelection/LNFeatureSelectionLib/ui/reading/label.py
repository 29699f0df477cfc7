"""The section "Label": the nodes, their classes and their contours."""

from collections.abc import Callable
from functools import partial
from typing import Any

import qt
import slicer
from slicer.i18n import tr as _

from LNFeatureSelectionLib.reading.palette import class_colour
from LNFeatureSelectionLib.reading.room import ReadingRoom
from LNFeatureSelectionLib.reading.scene import scene_volumes
from LNFeatureSelectionLib.ui.controls import Button, Label, Section, fold, row, set_tip
from LNFeatureSelectionLib.ui.errors import showing_errors
from LNFeatureSelectionLib.ui.form import combo_box
from LNFeatureSelectionLib.ui.reading.criteria import criteria_box
from LNFeatureSelectionLib.ui.reading.editor import Editor
from LNFeatureSelectionLib.ui.reading.keys import Keys, class_keys
from LNFeatureSelectionLib.ui.reading.node_table import NodeTable, faults
from LNFeatureSelectionLib.ui.reading.swatch import class_title, swatch
from lnfs.errors import InputError

_BUTTONS_IN_A_ROW = 3


class LabelSection(Section):
    """Its keys work while the module is on show and the section is open."""

    def __init__(self, room: ReadingRoom) -> None:
        super().__init__(_("2. Label"))
        self._room = room
        self._entered = False
        self._keys = Keys()
        self._shown: Any = None
        self._volumes: list[str] = []
        self.table = NodeTable(room)
        self.table.connect("cellDoubleClicked(int,int)", self._rename)
        self.details, self.faults = Label(), Label(warning=True)
        self.volume = combo_box()
        set_tip(self.volume, _("The volume that the chosen node's segmentation was drawn on."))
        self.volume.connect("activated(int)", self._set_volume)
        self._volume_row = qt.QWidget()
        form = qt.QFormLayout(self._volume_row)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow(_("Drawn on:"), self.volume)
        self.class_buttons: dict[str, Button] = {}
        self._class_grid = qt.QGridLayout()
        self.add = Button(_("Add node (A)"), _("Add a node to the scan on show, and start painting it."), self._add)
        self.delete = Button(_("Delete"), _("Delete the chosen node. Undo brings it back."), self._delete)
        self.clear = Button(_("No class (X)"), _("Make the chosen node unlabelled."), partial(room.set_class, ""))
        tip = _("Take back the last class or deletion. While drawing, Z takes back a stroke.")
        self.undo = Button(_("Undo (U)"), tip, room.undo)
        self.editor = Editor(room)
        self.criteria = criteria_box()
        self.classes = qt.QLineEdit()
        for widget in (self.table, self._volume_row, self.details, self.faults):
            self.body.addWidget(widget)
        self.body.addLayout(self._class_grid)
        self.body.addLayout(row(self.add, self.delete, self.clear, self.undo))
        for widget in (self.editor.box, self.criteria, self._classes_box()):
            self.body.addWidget(widget)
        self.connect("contentsCollapsed(bool)", lambda _collapsed: self.refresh())
        room.changed.connect(self.refresh)

    def enter(self) -> None:
        """Take the keys."""
        self._entered = True
        self.refresh()

    def exit(self) -> None:
        """Give the keys back."""
        self._entered = False
        self._room.drop_highlight()
        self.refresh()

    def cleanup(self) -> None:
        """Stop following the room."""
        self._room.changed.disconnect(self.refresh)
        self.table.stop()
        self.editor.cleanup()
        self._keys.cleanup()

    def refresh(self) -> None:
        """Show the room as it is now."""
        room, on_show = self._room, self._entered and not self.collapsed
        self.editor.update(on_show)
        if not on_show:
            self._keys.bind({})
            return
        classes = room.classes()
        if classes != list(self.class_buttons):
            self._make_class_buttons(classes)
        self.table.refresh()
        self.table.setVisible(bool(self.table.nodes))
        self._show_node()
        self._show_volume()
        unchosen = "" if room.node else _("Choose a node in the list first.")
        for button in (*self.class_buttons.values(), self.delete, self.clear):
            button.block(unchosen if self.table.nodes else _("Add a node first."))
        self.add.block("" if room.scene_nodes()[0] else _("Choose a scan in the worklist first."))
        self.undo.block("" if room.undoable else _("There is no class or deletion to take back."))
        self._keys.bind(self._actions(classes))
        if room.study and room.scan != self._shown:
            self._keys.rest()
        self._shown = room.scan

    def _actions(self, classes: list[str]) -> dict[str, Callable[[], object]]:
        room = self._room
        buttons = {key: self.class_buttons[name] for name, key in class_keys(classes).items()}
        buttons |= {"A": self.add, "X": self.clear, "U": self.undo}
        steps = {"J": partial(room.step_node, 1), "K": partial(room.step_node, -1)}
        steps |= {"PgDown": partial(room.step_scan, 1), "PgUp": partial(room.step_scan, -1)}
        return {key: button.click for key, button in buttons.items()} | steps

    def _make_class_buttons(self, classes: list[str]) -> None:
        while self.class_buttons:
            button = self.class_buttons.popitem()[1]
            self._class_grid.removeWidget(button)
            button.hide()
            button.deleteLater()
        keys = class_keys(classes)
        for index, name in enumerate(classes):
            text = class_title(name)[:24].replace("&", "&&") + (f" ({keys[name]})" if name in keys else "")
            tip = _("Label the chosen node “{name}” and move on.").format(name=name)
            button = self.class_buttons[name] = Button(text, tip, partial(self._room.label, name))
            button.icon = swatch(class_colour(name, classes))
            button.minimumHeight = 2 * button.fontMetrics().height() + 4
            self._class_grid.addWidget(button, *divmod(index, _BUTTONS_IN_A_ROW))
        self.classes.text = ", ".join(classes)

    def _show_node(self) -> None:
        room, problems = self._room, []
        node = room.node
        try:
            found = room.inspect() if node else None
        except InputError as error:
            found, problems = None, [str(error)]
        if node and found and found.voxels:
            text = _("{name}: short axis {axis:.1f} mm, volume {volume:.2f} ml")
            text = text.format(name=node.name, axis=found.short_axis_mm, volume=found.volume_mm3 / 1000)
            predicted = room.predictions.get(room.scan_of(node).run_id(node))
            self.details.say(text + ("\n" + _("Predicted: ") + predicted if predicted else ""))
        elif self.table.nodes:
            self.details.say(node.name if node else _("Click a node, or press J, to start."))
        else:
            self.details.say(_("This scan has no nodes yet.") if room.scene_nodes()[0] else _("No scan is on show."))
        if found:
            problems = [f"{words.capitalize()}. {sentence}" for words, sentence in faults(found).items()]
            problems += [_("A run leaves this node out, and lists it.")] if found.problem else []
        self.faults.say(" ".join(problems))

    def _show_volume(self) -> None:
        volume, segmentation = self._room.scene_nodes()
        volumes = [] if self._room.study or not segmentation else scene_volumes()
        self._volume_row.setVisible(len(volumes) > 1 or (bool(volumes) and volume is None))
        self._volumes = [each.GetID() for each in volumes]
        self.volume.clear()
        self.volume.addItems([each.GetName() for each in volumes])
        self.volume.currentIndex = volumes.index(volume) if volume in volumes else -1

    def _classes_box(self) -> qt.QWidget:
        box = fold(_("Classes"), _("Use other classes than the paper's three."))
        set_tip(self.classes, _("The classes on offer, with commas between them. Nodes keep the classes they have."))
        self.classes.connect("editingFinished()", self._set_classes)
        qt.QVBoxLayout(box).addWidget(self.classes)
        return box

    def _set_classes(self) -> None:
        if self.classes.modified:
            self.classes.modified = False
            with showing_errors():
                self._room.set_classes(self.classes.text.split(","))
                self.classes.text = ", ".join(self._room.classes())
                self.classes.clearFocus()

    def _set_volume(self, index: int) -> None:
        with showing_errors():
            self._room.set_volume(self._room.scene_nodes()[1], slicer.mrmlScene.GetNodeByID(self._volumes[index]))

    def _add(self) -> None:
        self.editor.checkpoint()
        self._room.add_node()
        self.editor.start_painting()

    def _delete(self) -> None:
        self.editor.checkpoint()
        self._room.remove_node()

    def _rename(self, index: int, _column: int) -> None:
        node = self.table.nodes[index]
        if name := qt.QInputDialog.getText(self, _("Rename the node"), _("Name:"), qt.QLineEdit.Normal, node.name):
            with showing_errors():
                self._room.rename_node(name, node)
