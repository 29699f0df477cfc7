"""Segment Editor, inside the panel and on the chosen node."""

from typing import Any

import qt
import slicer
from slicer.i18n import tr as _

from LNFeatureSelectionLib.reading.room import ReadingRoom
from LNFeatureSelectionLib.ui.controls import fold
from LNFeatureSelectionLib.ui.errors import showing_errors

_SETTINGS = "LNFeatureSelection"
_EFFECTS = ("Paint", "Draw", "Erase", "Level tracing", "Fill between slices", "Scissors", "Islands", "Smoothing")
_UNDO_STATES = 20


class Editor:
    """The box "Draw contours". Segment Editor is made when it first opens, and attached only while it is in use."""

    def __init__(self, room: ReadingRoom) -> None:
        self.box = fold(_("Draw contours"), _("Paint or correct the chosen node with Segment Editor's tools and keys."))
        self.widget: Any = None
        self._room = room
        self._layout = qt.QVBoxLayout(self.box)
        self._layout.setContentsMargins(0, 4, 0, 0)
        self._on_show = self._active = False
        self._observed: tuple[Any, int] | None = None
        self.box.connect("toggled(bool)", lambda _open: self.update(self._on_show))

    def update(self, on_show: bool) -> None:
        """Follow the room. ``on_show`` says whether the section is."""
        self._on_show = on_show
        active = on_show and not self.box.collapsed
        if not (active or self._active):
            return
        self._unobserve()
        self._attach(*(self._room.scene_nodes() if active else (None, None)))
        if active:
            self._observed = self._settings(), self._settings().AddObserver("ModifiedEvent", self._follow)
        if active and not self._active:
            self.widget.installKeyboardShortcuts()
        elif not active:
            self.widget.uninstallKeyboardShortcuts()
            self.widget.removeViewObservations()
        self._active = active

    def start_painting(self) -> None:
        """Open the box and take up the brush, unless another tool is in hand."""
        self.box.collapsed = False
        if self._active and not self.widget.activeEffect():
            self.widget.setActiveEffectByName("Paint")

    def checkpoint(self) -> None:
        """Make what follows a step of its own for Segment Editor's undo."""
        if self._active and self.widget.segmentationNode():
            self.widget.saveStateForUndo()

    def cleanup(self) -> None:
        """Let go of the keys, the views and the scene."""
        self.update(False)
        if self.widget:
            self.widget.setMRMLScene(None)

    def _attach(self, volume: Any, segmentation: Any) -> None:
        self.widget = self.widget or self._make()
        settings = self._settings()
        if self.widget.mrmlSegmentEditorNode() is not settings:
            self.widget.setMRMLSegmentEditorNode(settings)
        node = self._room.node
        if not (node and volume):  # without a volume the editor would pick one
            self.widget.setActiveEffect(None)
            volume = segmentation = None
        if (self.widget.segmentationNode(), self.widget.sourceVolumeNode()) != (segmentation, volume):
            self._drop_previews()
            self.widget.setSegmentationNode(segmentation)
            if segmentation:
                self.widget.setSourceVolumeNode(volume)
        if node and segmentation and self.widget.currentSegmentID() != node.segment_id:
            self.widget.setCurrentSegmentID(node.segment_id)

    def _settings(self) -> Any:
        settings = slicer.mrmlScene.GetSingletonNode(_SETTINGS, "vtkMRMLSegmentEditorNode")
        if settings is None:
            settings = slicer.vtkMRMLSegmentEditorNode()
            settings.SetSingletonTag(_SETTINGS)
            settings.SetSaveWithScene(False)
            settings = slicer.mrmlScene.AddNode(settings)
        return settings

    def _make(self) -> Any:
        widget = slicer.qMRMLSegmentEditorWidget()
        widget.segmentationNodeSelectorVisible = widget.sourceVolumeNodeSelectorVisible = False
        widget.switchToSegmentationsButtonVisible = widget.autoShowSourceVolumeNode = False
        widget.maximumNumberOfUndoStates = _UNDO_STATES
        widget.setEffectNameOrder(_EFFECTS)
        slicer.util.findChild(widget, "MaskingGroupBox").collapsed = True
        for name in ("SegmentsTableResizableFrame", "AddSegmentButton", "RemoveSegmentButton", "SpecifyGeometryButton"):
            for child in slicer.util.findChildren(widget, name):  # the panel has its own list of nodes
                child.hide()
        widget.setMRMLSegmentEditorNode(self._settings())
        widget.setMRMLScene(slicer.mrmlScene)
        self._layout.addWidget(widget)
        return widget

    def _drop_previews(self) -> None:
        """A preview, as of Fill between slices, would otherwise be applied to the next scan's nodes."""
        for name in ("Fill between slices", "Grow from seeds"):
            effect = self.widget.effectByName(name)
            if effect and effect.self().getPreviewNode():
                effect.self().onCancel()

    def _unobserve(self) -> None:
        if self._observed:
            self._observed[0].RemoveObserver(self._observed[1])
            self._observed = None

    def _follow(self, _settings: Any, _event: str) -> None:
        """Segment Editor's keys for the previous and the next segment choose our node too."""
        qt.QTimer.singleShot(0, self._select_current)  # once the editor has finished its own update

    def _select_current(self) -> None:
        node, scan, segment_id = self._room.node, self._room.scan, self.widget.currentSegmentID()
        if not (self._active and node and scan) or segment_id == node.segment_id:
            return
        if other := next((n for n in scan.nodes if (n.holder, n.segment_id) == (node.holder, segment_id)), None):
            with showing_errors():
                self._room.select(other)
