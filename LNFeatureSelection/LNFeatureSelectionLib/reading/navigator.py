"""Which scans and nodes there are, and which of them is on show."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import slicer

from LNFeatureSelectionLib.reading import views
from LNFeatureSelectionLib.reading.contours import Contour, Contours
from LNFeatureSelectionLib.reading.model import Node, Scan
from LNFeatureSelectionLib.reading.scene import SceneSource
from LNFeatureSelectionLib.reading.study import StudySource
from LNFeatureSelectionLib.reading.tags import TagWriter
from LNFeatureSelectionLib.reading.watcher import Watcher
from LNFeatureSelectionLib.signals import Signal
from lnfs.errors import InputError
from lnfs.imaging.inspect import Inspection

_SETTLE_MS = 150


def later(milliseconds: int, action: Callable[[], None]) -> Any:
    """A stopped timer that calls ``action`` once. None where Slicer's core runs without Qt."""
    try:
        import qt
    except ImportError:
        return None
    timer = qt.QTimer()
    timer.setSingleShot(True)
    timer.interval = milliseconds
    timer.connect("timeout()", action)
    return timer


class Navigator:
    """The first layer of `LNFeatureSelectionLib.reading.room.ReadingRoom`."""

    def __init__(self) -> None:
        self.changed = Signal()
        """Emitted after each action here, and a moment after a change that other modules made to the scene."""
        self._contours, self._tags = Contours(), TagWriter()
        self._scene = SceneSource(self._contours, self._tags)
        self._study: StudySource | None = None
        self._scans: list[Scan] | None = None
        self._scan_key = ""
        self._node: Node | None = None
        self._settling = later(_SETTLE_MS, self._settle)
        self._watcher = Watcher(self._scene_changed, self._leaving)

    def scans(self) -> list[Scan]:
        """The scans of the open study or else of the scene."""
        if self._scans is None:
            self._scans = self._source.scans()
        return self._scans

    def nodes(self) -> list[Node]:
        """The nodes of all scans, in order."""
        return [node for scan in self.scans() for node in scan.nodes]

    @property
    def scan(self) -> Scan | None:
        """The scan on show."""
        scans = self.scans()
        only = scans[0] if len(scans) == 1 and not self._study else None
        return self._scan_with(self._node) or next((scan for scan in scans if scan.key == self._scan_key), only)

    @property
    def node(self) -> Node | None:
        """The chosen node."""
        scan = self._scan_with(self._node)
        return next(node for node in scan.nodes if node == self._node) if scan else None

    def scan_of(self, node: Node) -> Scan:
        """The scan that holds ``node``."""
        if scan := self._scan_with(node):
            return scan
        raise InputError(f"The node {node.name!r} no longer exists.")

    def open_scan(self, scan: Scan) -> None:
        """Show a scan, at its first unlabelled node or else its first."""
        try:
            with views.paused():
                self._choose(min(self._show(scan).nodes, key=lambda node: bool(node.node_class), default=None))
        finally:
            self._publish()

    def select(self, node: Node) -> None:
        """Show a node's scan and centre the views on it."""
        try:
            with views.paused():
                self._show(self.scan_of(node))
                self._choose(node)
        finally:
            self._publish()

    def step_scan(self, offset: int = 1) -> None:
        """Open the next scan, or with -1 the previous one."""
        if scan := _beside(self.scans(), self.scan, offset):
            self.open_scan(scan)

    def step_node(self, offset: int = 1) -> None:
        """Choose the next node, or with -1 the previous one, in this scan or its neighbour."""
        if node := _beside(self.nodes(), self.node, offset):
            self.select(node)

    def next_unlabelled(self) -> Node | None:
        """Choose the next node without a class, going round the end of the list. None if there is none."""
        node = self._next_unlabelled()
        if node:
            self.select(node)
        return node

    def inspect(self, node: Node | None = None) -> Inspection | None:
        """A node's size and faults. None if it has no volume or, in a study, if its scan is not the one on show."""
        contour = self._contour(node or self._chosen())
        return contour.inspection if contour else None

    def scene_nodes(self, node: Node | None = None) -> tuple[Any, Any]:
        """The volume and the segmentation of a node, by default of what is on show. Either can be None."""
        node = node or self.node
        scan = self.scan_of(node) if node else self.scan
        if scan is None or (self._study and scan.key != self._study.key):
            return None, None
        volume, segmentations = self._source.load(scan.key)
        own = slicer.mrmlScene.GetNodeByID(node.holder) if node and not self._study else None
        return volume, own or next(iter(segmentations), None)

    def save(self) -> None:
        """Save the study's open scan now. With an event loop this happens by itself, a moment after each edit."""
        if self._study:
            self._scans = None
            self._study.save(self._node.segment_id if self._node else "")

    @property
    def _source(self) -> SceneSource | StudySource:
        return self._study or self._scene

    def _chosen(self) -> Node:
        if node := self.node:
            return node
        raise InputError("Choose a node first.")

    def _shown(self) -> Scan:
        if scan := self.scan:
            return scan
        raise InputError("Choose a scan first.")

    def _scan_with(self, node: Node | None) -> Scan | None:
        scans = (scan for scan in self.scans() if not self._study or scan.key == node.holder) if node else ()
        return next((scan for scan in scans if node in scan.nodes), None)

    def _next_unlabelled(self) -> Node | None:
        nodes, node, scans, scan = self.nodes(), self.node, self.scans(), self.scan
        before = sum(len(earlier.nodes) for earlier in scans[: scans.index(scan)]) if scan else 0
        start = before + (scan.nodes.index(node) + 1 if scan and node else 0)
        order = [*nodes[start:], *nodes[:start]]
        unlabelled = [other for other in order if not other.node_class]
        here = [other for other in unlabelled if other in scan.nodes] if scan and scan.unlabelled else []
        return next(iter(here or unlabelled), None)  # finish a scan before loading another

    def _contour(self, node: Node) -> Contour | None:
        volume, segmentation = self.scene_nodes(node)
        return self._contours.of(segmentation, node.segment_id, volume) if volume else None

    def _leave(self) -> None:
        self.save()
        self.drop_highlight()
        self._scan_key, self._node, self._scans = "", None, None

    def _show(self, scan: Scan) -> Scan:
        if not (self._study and self._study.key == scan.key):
            self._leave()
        try:
            views.show_scan(*self._source.load(scan.key))
        finally:  # a scan that cannot be loaded can still be passed over or removed
            self._scan_key, self._node, self._scans = scan.key, None, None
        return self._shown()

    def _choose(self, node: Node | None) -> None:
        self._node = node
        if node and self.node:
            volume, segmentation = self.scene_nodes(node)
            contour = self._contour(node)
            views.highlight(segmentation, node.segment_id)
            if contour and (centre := contour.centre(volume)):
                views.centre_on(centre)

    def drop_highlight(self) -> None:
        """Show the chosen node's neighbours as strongly as itself again."""
        if segmentation := self.scene_nodes()[1]:
            views.highlight(segmentation, "")

    def _publish(self) -> None:
        self._scans = None
        if self._settling:
            self._settling.stop()
        with suppress(InputError):  # a failure stays on show as the study's trouble, and bars leaving the scan
            self.save()
        self.changed.emit()

    def _settle(self) -> None:
        if not slicer.mrmlScene.IsBatchProcessing():
            self._publish()

    def _scene_changed(self, node: Any, reshaped: bool) -> None:
        self._scans = None
        if reshaped and not self._study and not slicer.mrmlScene.IsBatchProcessing():
            self._scene.edited(node)
        if self._settling and not self._settling.active:
            self._settling.start()

    def _leaving(self, node: Any) -> None:
        loaded = self._study.loaded if self._study else None
        if self._study and loaded and node in (None, loaded.volume, loaded.segmentation):
            try:
                self.save()
            except InputError as error:
                logging.error(error)
            self._study.unload(but=node)
            self._scan_key, self._node = "", None
        if node is None:
            self._scan_key, self._node = "", None
        else:
            self._scene.leaving(node)
            if node.IsA("vtkMRMLSegmentationNode"):
                self._contours.forget(node)
                self._tags.forget(node)
        self._scans = None


def _beside(items: list[Any], current: Any, offset: int) -> Any:
    index = items.index(current) + offset if current else 0
    return items[index] if 0 <= index < len(items) else None
