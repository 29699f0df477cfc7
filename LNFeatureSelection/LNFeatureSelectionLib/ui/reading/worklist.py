"""The list of scans, with the state of each and its nodes by class."""

import qt
from slicer.i18n import tr as _

from LNFeatureSelectionLib.reading.model import Scan
from LNFeatureSelectionLib.reading.palette import class_colour
from LNFeatureSelectionLib.reading.room import ReadingRoom
from LNFeatureSelectionLib.ui.controls import set_tip
from LNFeatureSelectionLib.ui.reading.keys import class_keys
from LNFeatureSelectionLib.ui.reading.swatch import swatch
from LNFeatureSelectionLib.ui.table import Table

_LEADING = 3


class Worklist(Table):
    """A click opens a scan."""

    def __init__(self, room: ReadingRoom) -> None:
        tip = _("Each scan with its nodes by class. Click one to open it.")
        super().__init__(["", ""], tip, stretch=1, max_rows=6)
        self.scans: list[Scan] = []
        self._room = room
        self._classes: list[str] = []
        self.chosen.connect(lambda index: room.open_scan(self.scans[index]))

    def refresh(self) -> None:
        """Show the scans as they are now."""
        classes, scans, shown = self._room.classes(), self._room.scans(), self._room.scan
        if classes != self._classes:
            self._classes, self.scans = classes, []
            keys = class_keys(classes)
            self.set_headers([_("Patient"), _("Scan"), _("State"), *(keys.get(name, name[:3]) for name in classes)])
            self.horizontalHeader().setSectionResizeMode(0, qt.QHeaderView.Stretch)
            for column, name in enumerate(classes, _LEADING):
                self.horizontalHeaderItem(column).setIcon(swatch(class_colour(name, classes)))
                set_tip(self.horizontalHeaderItem(column), _("Nodes labelled “{name}”").format(name=name))
        known = {id(scan): cells for scan, cells in zip(self.scans, self.rows, strict=True)}
        self.set_rows([known.get(id(scan)) or self._cells(scan) for scan in scans])
        self.scans = scans
        if shown:
            self.selectRow(scans.index(shown))
        else:
            self.clearSelection()

    def _cells(self, scan: Scan) -> list[str]:
        if scan.problem:
            state = "⚠ " + _("attention")
        elif scan.unlabelled:
            state = _("{count} to label").format(count=scan.unlabelled)
        else:
            state = "✓ " + _("done") if scan.nodes else _("no nodes")
        return [scan.patient or "?", scan.name, state, *(str(scan.counts[name] or "") for name in self._classes)]
