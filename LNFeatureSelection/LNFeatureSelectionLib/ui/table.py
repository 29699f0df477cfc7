"""A read-only table of text."""

from collections.abc import Sequence

import qt

from LNFeatureSelectionLib.signals import Signal
from LNFeatureSelectionLib.ui.controls import set_tip
from LNFeatureSelectionLib.ui.errors import showing_errors


class Table(qt.QTableWidget):
    """Rows of plain text, as tall as its content up to ``max_rows``. Column ``stretch`` takes the spare width.

    ``chosen`` is emitted with a row's index when the user clicks it or presses Enter on it.
    """

    def __init__(self, headers: Sequence[str], tip: str, *, stretch: int = 0, max_rows: int = 8) -> None:
        super().__init__()
        self.chosen = Signal()
        self.rows: list[tuple[str, ...]] = []
        self._stretch = stretch
        self._max_rows = max_rows
        self.editTriggers = qt.QAbstractItemView.NoEditTriggers
        self.selectionBehavior = qt.QAbstractItemView.SelectRows
        self.selectionMode = qt.QAbstractItemView.SingleSelection
        self.alternatingRowColors = True
        self.wordWrap = False
        self.textElideMode = qt.Qt.ElideMiddle
        self.horizontalScrollBarPolicy = qt.Qt.ScrollBarAlwaysOff
        self.tabKeyNavigation = False
        self.verticalHeader().hide()
        self.verticalHeader().minimumSectionSize = 0
        self.verticalHeader().defaultSectionSize = self.fontMetrics().height() + 6
        self.horizontalHeader().highlightSections = False
        self.horizontalHeader().setResizeContentsPrecision(50)
        set_tip(self, tip)
        self.set_headers(headers)
        self.connect("cellClicked(int,int)", self._choose)
        self.connect("cellActivated(int,int)", self._choose)

    def set_headers(self, headers: Sequence[str]) -> None:
        """Name the columns. This empties the table."""
        self.set_rows([])
        self.setColumnCount(len(headers))
        self.setHorizontalHeaderLabels(list(headers))
        self.horizontalHeader().setSectionResizeMode(qt.QHeaderView.ResizeToContents)
        self.horizontalHeader().setSectionResizeMode(self._stretch, qt.QHeaderView.Stretch)

    def set_rows(self, rows: Sequence[Sequence[str]]) -> None:
        """Show ``rows``. Only cells that differ are touched, so calling it on each change is cheap."""
        before, self.rows = self.rows, [tuple(cells) for cells in rows]
        self.setRowCount(len(self.rows))
        for index, cells in enumerate(self.rows):
            if index < len(before) and cells == before[index]:
                continue
            for column, text in enumerate(cells):
                if index >= len(before):
                    self.setItem(index, column, qt.QTableWidgetItem(text))
                elif before[index][column] != text:
                    self.item(index, column).setText(text)
                else:
                    continue
                if column == self._stretch:  # the one that may be cut short
                    set_tip(self.item(index, column), text)
        lines = min(max(len(self.rows), 1), self._max_rows)
        header = self.horizontalHeader().sizeHint.height()
        self.setFixedHeight(header + lines * self.verticalHeader().defaultSectionSize + 2 * self.frameWidth)

    def _choose(self, index: int, _column: int) -> None:
        with showing_errors():
            self.chosen.emit(index)
