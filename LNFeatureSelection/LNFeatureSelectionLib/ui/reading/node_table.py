"""The list of nodes: all of the scene's, or those of the study's open scan."""

import time

import qt
from slicer.i18n import tr as _

from LNFeatureSelectionLib.reading.model import Node, Scan
from LNFeatureSelectionLib.reading.palette import class_colour
from LNFeatureSelectionLib.reading.room import ReadingRoom
from LNFeatureSelectionLib.ui.reading.swatch import class_title, swatch
from LNFeatureSelectionLib.ui.table import Table
from lnfs.errors import InputError
from lnfs.imaging.inspect import Inspection

_MARK = "⚠"
_BUDGET = 0.03
"""Seconds of measuring after which the rest waits for the next turn of the event loop."""


def faults(found: Inspection) -> dict[str, str]:
    """What is wrong with a node: a few words, and a sentence for each."""
    return (dict([found.problem]) if found.problem else {}) | found.flags


class NodeTable(Table):
    """A click chooses a node."""

    def __init__(self, room: ReadingRoom) -> None:
        super().__init__([""], _("Click a node to centre the views on it. Double-click to rename it."), max_rows=7)
        self.nodes: list[Node] = []
        self._room = room
        self._headers: list[str] = []
        self._measured: set[Node] = set()
        self._more = qt.QTimer()
        self._more.setSingleShot(True)
        self._more.connect("timeout()", self.refresh)
        self.chosen.connect(lambda index: room.select(self.nodes[index]))

    def refresh(self) -> None:
        """Show the nodes as they are now."""
        room = self._room
        scans = list(filter(None, [room.scan])) if room.study else room.scans()
        self.nodes = [node for scan in scans for node in scan.nodes]
        self._measured &= set(self.nodes)
        deadline = time.monotonic() + _BUDGET
        rows = [self._cells(scan, node, deadline) for scan in scans for node in scan.nodes]
        headers = list(rows[0]) if rows else [_("Node"), _("Class")]
        if headers != self._headers:
            self._headers = headers
            self.set_headers(headers)
            for column in range(2, len(headers) - bool(room.study)):  # names of any length share the width
                self.horizontalHeader().setSectionResizeMode(column, qt.QHeaderView.Stretch)
        self.set_rows([list(cells.values()) for cells in rows])
        classes, chosen = room.classes(), room.node
        for index, node in enumerate(self.nodes):
            self.item(index, 1).setIcon(swatch(class_colour(node.node_class, classes)))
        self.mark(self.nodes.index(chosen) if chosen in self.nodes else None)

    def stop(self) -> None:
        """Measure no more."""
        self._more.stop()

    def mark(self, index: int | None) -> None:
        """Highlight a row, or none."""
        if index is None:
            self.clearSelection()
        else:
            self.selectRow(index)

    def _cells(self, scan: Scan, node: Node, deadline: float) -> dict[str, str]:
        """The scene's list has no room for the size, so there a mark on the name stands for a fault."""
        room, size = self._room, self._size(node, deadline)
        further = {_("Prediction"): room.predictions.get(scan.run_id(node), "")} if room.predictions else {}
        if room.study:
            name, further = node.name, further | {_("Short axis"): size}
        else:
            name = f"{_MARK} {node.name}" if _MARK in size else node.name
            further |= {_("Patient"): scan.patient or "?", _("Volume"): scan.volume or "?"}
        return {_("Node"): name, _("Class"): class_title(node.node_class) or _("unlabelled"), **further}

    def _size(self, node: Node, deadline: float) -> str:
        if node not in self._measured and time.monotonic() > deadline:
            self._more.start(0)
            return "…"
        self._measured.add(node)
        try:
            found = self._room.inspect(node)
        except InputError:
            return f"{_MARK} " + _("unreadable")
        if found is None:
            return ""
        warnings = [f"{_MARK} {words}" for words in faults(found)][:1]
        return " ".join(warnings if found.problem else [f"{found.short_axis_mm:.1f} mm", *warnings])
