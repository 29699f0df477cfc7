"""Changing nodes: their classes, names, patients and volumes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import slicer

from LNFeatureSelectionLib.reading import views
from LNFeatureSelectionLib.reading.model import Node, Scan
from LNFeatureSelectionLib.reading.navigator import Navigator
from LNFeatureSelectionLib.reading.palette import class_colour
from LNFeatureSelectionLib.reading.scene import link
from LNFeatureSelectionLib.reading.tags import read_tag
from lnfs.cohort.classes import canonical_class
from lnfs.cohort.study import tidy
from lnfs.errors import InputError
from lnfs.tables.words import listed


@dataclass(frozen=True)
class _Step:
    """An action that can be undone, once its scan is on show again."""

    description: str
    scan: Scan
    node: Node
    undo: Callable[[], None]


class Labeller(Navigator):
    """The second layer of `LNFeatureSelectionLib.reading.room.ReadingRoom`. ``node`` defaults to the chosen one."""

    def __init__(self) -> None:
        super().__init__()
        self._steps: list[_Step] = []
        self._drawing: Scan | None = None

    def classes(self) -> list[str]:
        """The classes on offer, then any others that nodes have."""
        used = set[str]().union(*(scan.counts for scan in self.scans()))
        offered = list(self._source.classes())
        return offered + sorted(used - {"", *offered})

    def set_classes(self, names: Sequence[str]) -> None:
        """Choose the classes on offer. Nodes keep the classes that they have."""
        self._source.set_classes(names)
        self._publish()

    def set_class(self, name: str, node: Node | None = None) -> None:
        """Give a node a class, or none with empty text. In a study it is on disk when the call returns."""
        self._set_class(name, node or self._chosen())
        self._publish()

    def label(self, name: str) -> None:
        """Give the chosen node a class and move on, as its key does.

        That is to the next unlabelled node, but never out of a scan where nodes were just added, since more may follow.
        After a correction it is to the scan's next node.
        """
        node, scan = self._chosen(), self._shown()
        self._set_class(name, node)
        following = scan.nodes[scan.nodes.index(node) + 1 :]
        target = next(iter(following), None) if node.node_class else self._next_unlabelled()
        if target and (target in scan.nodes or scan != self._drawing):
            self.select(target)
        else:
            self._publish()

    def add_node(self, name: str = "") -> Node:
        """Add an empty node to the scan on show, and choose it."""
        scan = self._shown()
        volume, segmentation = self.scene_nodes()
        if volume is None:
            raise InputError(f"{scan.title}: {scan.problem}")
        if segmentation is None:
            segmentation = slicer.mrmlScene.AddNewNodeByClass("vtkMRMLSegmentationNode", f"{volume.GetName()} nodes")
            link(segmentation, volume)
        names = {node.name for node in scan.nodes}
        free = (f"Node {number}" for number in range(len(scan.nodes) + 1, 2 * len(scan.nodes) + 2))
        name = tidy(name) or next(option for option in free if option not in names)
        segment_id = segmentation.GetSegmentation().AddEmptySegment("", name, class_colour("", ()))
        node = Node(scan.key if self._study else segmentation.GetID(), segment_id, name, "")
        self.select(node)
        self._drawing = scan
        return node

    def rename_node(self, name: str, node: Node | None = None) -> None:
        """Name a node, for instance after its level."""
        node = node or self._chosen()
        self._segment(node).SetName(tidy(name) or node.name)
        self._publish()

    def remove_node(self, node: Node | None = None) -> None:
        """Delete a node. `undo` brings it back."""
        node = node or self._chosen()
        scan, copy = self.scan_of(node), slicer.vtkSegment()
        copy.DeepCopy(self._segment(node))
        segments = self.scene_nodes(node)[1].GetSegmentation()
        index = segments.GetSegmentIndex(node.segment_id)

        def undo() -> None:
            holder = self.scene_nodes()[1] if self._study else slicer.mrmlScene.GetNodeByID(node.holder)
            if holder and not holder.GetSegmentation().GetSegment(node.segment_id):
                restored = holder.GetSegmentation()
                restored.AddSegment(copy, node.segment_id)
                restored.SetSegmentIndex(node.segment_id, min(index, restored.GetNumberOfSegments() - 1))

        self._steps.append(_Step(f"deleting {node.name}", scan, node, undo))
        self._scan_key = scan.key
        segments.RemoveSegment(node.segment_id)
        if node == self._node:
            self._choose(next((other for other in scan.nodes if other != node), None))
        self._publish()

    @property
    def undoable(self) -> str:
        """What `undo` would take back; empty text if nothing."""
        return self._steps[-1].description if self._steps else ""

    def undo(self) -> None:
        """Take back the last class or deletion, and go to that node. Contours have Segment Editor's own undo."""
        if not self._steps:
            return
        self.save()
        step = self._steps.pop()
        try:
            scan = self._scan_with(step.node) or step.scan
            if scan not in self.scans():
                raise InputError(f"Cannot undo {step.description}: its scan is gone.")
            with views.paused():
                self._show(scan)
                step.undo()
                self._choose(step.node)
        finally:
            self._publish()

    def set_patient(self, patient: str, scan: Scan | None = None) -> None:
        """Say whose scan this is, by default the one on show."""
        self._source.rename(scan or self._shown(), patient, None)
        self._publish()

    def set_scan_name(self, name: str, scan: Scan | None = None) -> None:
        """Name a scan: staging, planning, restaging or anything else."""
        self._source.rename(scan or self._shown(), None, name)
        self._publish()

    def set_volume(self, segmentation: Any, volume: Any) -> None:
        """Say which volume of the scene a segmentation was drawn on."""
        link(segmentation, volume)
        self._scene.edited(segmentation)
        self._scans = None
        if node := self.node:
            self.select(node)
        else:
            self._publish()

    def _segment(self, node: Node) -> Any:
        if self._study and node.holder != self._study.key:
            self._show(self.scan_of(node))
            self._choose(node)
        return self.scene_nodes(node)[1].GetSegmentation().GetSegment(node.segment_id)

    def _set_class(self, name: str, node: Node) -> None:
        name = canonical_class(name)
        if name and name not in self.classes():
            raise InputError(f"No class is named {name!r}: there are {listed(self.classes())}. Add it to them first.")
        old = canonical_class(read_tag(self._segment(node)).node_class)
        if name != old:
            self._write_class(name, node)
            step = _Step(f"the class of {node.name}", self.scan_of(node), node, lambda: self._write_class(old, node))
            self._steps.append(step)
        self.save()

    def _write_class(self, name: str, node: Node) -> None:
        segment = self._segment(node)
        tag = self._source.tag(self.scan_of(node), self.scene_nodes(node)[1], read_tag(segment), name)
        self._tags.write(segment, tag, class_colour(name, self.classes()))

    def _show(self, scan: Scan) -> Scan:
        if scan != self._drawing:
            self._drawing = None
        return super()._show(scan)

    def _leaving(self, node: Any) -> None:
        if node is None and not self._study:
            self._steps.clear()  # the next scene's nodes will have the same IDs
        super()._leaving(node)
