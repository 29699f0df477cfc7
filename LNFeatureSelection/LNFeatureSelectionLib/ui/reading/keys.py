"""Keys that work anywhere in the window while the module is on show, except in a field that takes text."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import qt
import slicer

from LNFeatureSelectionLib.ui.errors import showing_errors
from lnfs.cohort.classes import ECS, NON_PATHOLOGIC, PATHOLOGIC

# Segment Editor has the digits and I, Q, W, Y, Z; the slice views have B, F, G, R, T, V; we have A, J, K, U, X.
_FIXED = {NON_PATHOLOGIC: "N", PATHOLOGIC: "P", ECS: "E"}
_FREE = "CDHLMOSNPE"


def class_keys(classes: Sequence[str]) -> dict[str, str]:
    """A key for each class, if possible a letter of its name. Classes beyond the tenth get none."""
    keys = {name: _FIXED[name] for name in classes if name in _FIXED}
    for name in classes:
        free = [key for key in name.upper() + _FREE if key in _FREE and key not in keys.values()]
        if free:
            keys.setdefault(name, free[0])
    return keys


class Keys:
    """Our shortcuts. Two shortcuts on one key silence each other, so these are off unless they are needed."""

    def __init__(self) -> None:
        self._shortcuts: dict[str, qt.QShortcut] = {}
        self._actions: Mapping[str, Callable[[], object]] = {}
        self._resting = False

    def bind(self, actions: Mapping[str, Callable[[], object]]) -> None:
        """Let these keys, and no others, act."""
        self._actions = actions
        new = actions.keys() - self._shortcuts.keys()
        for key in new if new and slicer.util.mainWindow() else ():
            shortcut = self._shortcuts[key] = qt.QShortcut(qt.QKeySequence(key), slicer.util.mainWindow())
            shortcut.autoRepeat = False  # a key held down would label nodes unseen
            shortcut.connect("activated()", partial(self._act, key))
        for key, shortcut in self._shortcuts.items():
            shortcut.enabled = key in actions

    def rest(self) -> None:
        """Pass over the keys that were pressed while a scan was loading: they were meant for no node on show."""
        self._resting = True
        # Timers come before waiting keys, so it takes a second round of events to be rid of them.
        qt.QTimer.singleShot(0, lambda: qt.QTimer.singleShot(0, self._wake))

    def cleanup(self) -> None:
        """Remove the shortcuts from the window."""
        self.bind({})
        while self._shortcuts:
            self._shortcuts.popitem()[1].deleteLater()

    def _wake(self) -> None:
        self._resting = False

    def _act(self, key: str) -> None:
        if key in self._actions and not self._resting:
            with showing_errors():
                self._actions[key]()
