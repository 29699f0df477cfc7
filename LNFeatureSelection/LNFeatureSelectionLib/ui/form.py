"""A form whose controls stand for the options of an ``lnfs`` command."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ctk
import qt

from LNFeatureSelectionLib.signals import Signal
from LNFeatureSelectionLib.ui.controls import set_tip


def combo_box() -> qt.QComboBox:
    """A combo box that a long entry does not widen."""
    box = qt.QComboBox()
    box.sizeAdjustPolicy = qt.QComboBox.AdjustToMinimumContentsLengthWithIcon
    box.minimumContentsLength = 8
    box.setSizePolicy(qt.QSizePolicy.Expanding, qt.QSizePolicy.Fixed)
    return box


class Form:
    """Rows of a label and a control. ``form[name]`` is the control of an option, and `values` has all that are set."""

    def __init__(self) -> None:
        self.layout = qt.QFormLayout()
        self.layout.fieldGrowthPolicy = qt.QFormLayout.AllNonFixedFieldsGrow
        self.changed = Signal()
        self._controls: dict[str, Any] = {}
        self._readers: dict[str, Callable[[], object]] = {}
        self._off: set[str] = set()

    def __getitem__(self, name: str) -> Any:
        return self._controls[name]

    def values(self) -> dict[str, Any]:
        """The options by name, without those that are unset or switched off."""
        values = {name: read() for name, read in self._readers.items() if name not in self._off}
        return {name: value for name, value in values.items() if value not in (None, "") and value is not False}

    def switch_on(self, names: Sequence[str], on: bool, *, hide: bool = False) -> None:
        """Enable or disable options. With ``hide``, those that are off are not shown."""
        (self._off.difference_update if on else self._off.update)(names)
        for name in names:
            for widget in filter(None, (self[name], self.layout.labelForField(self[name]))):
                widget.enabled = on
                if hide:
                    widget.setVisible(on)

    def number(
        self, name: str, label: str, tip: str, limits: tuple[float, float], value: float, unset: str = ""
    ) -> Any:
        """A number of the type of ``value``. ``unset`` names the lowest one, which then means no value."""
        whole = isinstance(value, int)
        box = qt.QSpinBox() if whole else qt.QDoubleSpinBox()
        box.setRange(*limits)
        box.setValue(value)
        box.specialValueText = unset
        signal = "valueChanged(int)" if whole else "valueChanged(double)"
        return self._add(
            name, label, tip, box, signal, lambda: None if unset and box.value == box.minimum else box.value
        )

    def choice(self, name: str, label: str, tip: str, choices: Mapping[str, object]) -> None:
        """One of the values of ``choices``, shown by its key."""
        box, values = combo_box(), list(choices.values())
        box.addItems(list(choices))
        self._add(name, label, tip, box, "currentIndexChanged(int)", lambda: values[box.currentIndex])

    def text(self, name: str, label: str, tip: str, unset: str) -> None:
        """Free text. ``unset`` says what holds while it is empty."""
        line = qt.QLineEdit()
        line.placeholderText = unset
        self._add(name, label, tip, line, "textChanged(QString)", lambda: line.text.strip())

    def name_of(self, name: str, label: str, tip: str, unset: str) -> None:
        """Free text, with a list to choose from that `suggest` fills."""
        box = combo_box()
        box.editable = True
        box.insertPolicy = qt.QComboBox.NoInsert
        box.lineEdit().placeholderText = unset
        self._add(name, label, tip, box, "currentTextChanged(QString)", lambda: box.currentText.strip())

    def suggest(self, name: str, texts: Sequence[str]) -> None:
        """Fill the list of a `name_of`, and leave its text as it is."""
        box, items = self[name], ["", *texts]
        if items != [box.itemText(index) for index in range(box.count)]:
            text, blocked = box.currentText, box.blockSignals(True)
            box.clear()
            box.addItems(items)
            box.setEditText(text)
            box.blockSignals(blocked)

    def flag(self, name: str, label: str, tip: str) -> None:
        """On or off."""
        box = qt.QCheckBox()
        self._add(name, label, tip, box, "toggled(bool)", lambda: box.checked)

    def path(self, name: str, label: str, tip: str, name_filter: str = "") -> None:
        """A file that matches ``name_filter`` or, without one, a folder."""
        edit = ctk.ctkPathLineEdit()
        edit.filters = ctk.ctkPathLineEdit.Files if name_filter else ctk.ctkPathLineEdit.Dirs
        edit.nameFilters = [name_filter, "All files (*)"] if name_filter else []
        edit.showHistoryButton = False
        edit.sizeAdjustPolicy = ctk.ctkPathLineEdit.AdjustToMinimumContentsLength
        edit.minimumContentsLength = 8
        # Its own signal is silent when the path is cleared.
        edit.findChildren("QLineEdit")[0].connect("textChanged(QString)", lambda _text: self.changed.emit())
        # Windows' "Copy as path" adds quotes.
        self._add(name, label, tip, edit, "", lambda: edit.currentPath.strip().strip('"'))

    def _add(self, name: str, label: str, tip: str, control: Any, signal: str, read: Callable[[], object]) -> Any:
        self._controls[name], self._readers[name] = control, read
        set_tip(control, tip)
        self.layout.addRow(f"{label}:", control)
        if signal:
            control.connect(signal, lambda *_: self.changed.emit())
        return control
