"""Choosing series of the DICOM database."""

from dataclasses import replace

import qt
import slicer
from slicer.i18n import tr as _

from LNFeatureSelectionLib.reading.dicom import Series, dicom_series
from LNFeatureSelectionLib.ui.controls import Button, Label, row, set_tip
from lnfs.errors import InputError
from lnfs.tables.words import is_missing


class SeriesDialog(qt.QDialog):
    """A table of series to tick, with patient and scan editable."""

    def __init__(self, series: list[Series]) -> None:
        super().__init__(slicer.util.mainWindow())
        self.windowTitle = _("Scans from the DICOM database")
        self._series = series
        self.table = qt.QTableWidget(len(series), 5)
        self.table.setHorizontalHeaderLabels(["", _("Patient"), _("Scan"), _("Images"), _("Contour files")])
        set_tip(self.table, _("Tick the scans to copy. Double-click a patient or a scan to change it."))
        for index, each in enumerate(series):
            cells = "", each.patient, each.scan, f"{len(each.files)} {each.modality}", str(len(each.contours) or "")
            for column, text in enumerate(cells):
                item = qt.QTableWidgetItem(text)
                if column not in (1, 2):
                    item.setFlags(item.flags() & ~qt.Qt.ItemIsEditable)
                self.table.setItem(index, column, item)
        self._tick_all(False)
        self.table.verticalHeader().hide()
        self.table.resizeColumnsToContents()
        self.table.horizontalHeader().setSectionResizeMode(2, qt.QHeaderView.Stretch)
        self.contours = qt.QCheckBox(_("Take the segments of their SEG and RTSTRUCT files as nodes"))
        self.contours.checked = True
        set_tip(self.contours, _("Untick this if those files hold organs or target volumes rather than nodes."))
        self.all = Button(_("Tick all"), _("Choose every series."), lambda: self._tick_all(True))
        self.ok = Button(_("Copy scans"), _("Copy the ticked scans into the study."), self.accept)
        cancel = Button(_("Cancel"), _("Copy nothing."), self.reject)
        for button in (self.all, cancel, self.ok):
            button.autoDefault = False  # Enter ends the editing of a cell, and no more
        layout = qt.QVBoxLayout(self)
        layout.addWidget(Label(_("Tick the scans to copy. Double-click a patient to enter a pseudonym.")))
        layout.addWidget(self.table)
        layout.addWidget(self.contours)
        layout.addLayout(row(self.all, cancel, self.ok))
        self.table.connect("cellChanged(int,int)", lambda *_cell: self._check())
        self._check()
        self.resize(640, 420)

    def chosen(self) -> list[Series]:
        """The ticked series, as edited."""
        item = self.table.item
        return [
            replace(
                each,
                patient=item(index, 1).text(),
                scan=item(index, 2).text(),
                contours=each.contours if self.contours.checked else (),
            )
            for index, each in enumerate(self._series)
            if item(index, 0).checkState() == qt.Qt.Checked
        ]

    def _tick_all(self, ticked: bool) -> None:
        blocked = self.table.blockSignals(True)
        for index in range(len(self._series)):
            self.table.item(index, 0).setCheckState(qt.Qt.Checked if ticked else qt.Qt.Unchecked)
        self.table.blockSignals(blocked)
        if ticked:
            self._check()

    def _check(self) -> None:
        chosen = self.chosen()
        nameless = _("Enter the patient of each ticked scan.") if any(is_missing(s.patient) for s in chosen) else ""
        self.ok.block(nameless if chosen else _("Tick at least one scan."))


def choose_series() -> list[Series]:
    """Ask which series to copy. None are returned if the user cancels."""
    with slicer.util.WaitCursor():
        series = dicom_series()
    if not series:
        raise InputError(_("The DICOM database holds no scan. Import yours in the DICOM module first."))
    dialog = SeriesDialog(series)
    chosen = dialog.chosen() if dialog.exec_() else []
    dialog.deleteLater()
    return chosen
