"""Hearing of every change to the scene that can change a node."""

from collections.abc import Callable
from typing import Any

import slicer
import vtk

_SEGMENTS = ("SegmentAdded", "SegmentRemoved", "SegmentModified", "SegmentsOrderModified")


class Watcher:
    """Calls ``changed(node, reshaped)`` after a change, and ``leaving(node)`` while a node is still whole.

    ``reshaped`` says that voxels changed or moved. ``leaving(None)`` announces that the scene closes.
    """

    def __init__(self, changed: Callable[[Any, bool], None], leaving: Callable[[Any], None]) -> None:
        self._changed, self._leaving = changed, leaving
        self._observers: dict[Any, list[int]] = {}
        scene = slicer.mrmlScene

        @vtk.calldata_type(vtk.VTK_OBJECT)
        def added(_scene: Any, _event: str, node: Any) -> None:
            if self._watch(node):
                changed(node, False)

        @vtk.calldata_type(vtk.VTK_OBJECT)
        def removing(_scene: Any, _event: str, node: Any) -> None:
            if node in self._observers:
                self._release(node)
                leaving(node)

        self._observers[scene] = [
            scene.AddObserver(scene.NodeAddedEvent, added),
            scene.AddObserver(scene.NodeAboutToBeRemovedEvent, removing),
            scene.AddObserver(scene.StartCloseEvent, lambda *_: leaving(None)),
        ]
        self._observe(scene, [scene.NodeRemovedEvent, scene.EndBatchProcessEvent], reshaped=False)
        for node in scene.GetNodes():
            self._watch(node)

    def stop(self) -> None:
        """Remove all observers."""
        for subject in list(self._observers):
            self._release(subject)

    def _watch(self, node: Any) -> bool:
        if node in self._observers:
            return False
        if node.IsA("vtkMRMLSegmentationNode"):
            events = [getattr(slicer.vtkSegmentation, name) for name in _SEGMENTS]
            events += [node.ReferenceAddedEvent, node.ReferenceModifiedEvent, node.ReferenceRemovedEvent]
            shapes = [slicer.vtkSegmentation.SourceRepresentationModified, node.TransformModifiedEvent]
        elif node.IsA("vtkMRMLScalarVolumeNode"):
            events, shapes = [], [node.ImageDataModifiedEvent, node.TransformModifiedEvent]
        elif node.IsA("vtkMRMLSubjectHierarchyNode"):
            events, shapes = [node.SubjectHierarchyItemModifiedEvent, node.SubjectHierarchyItemReparentedEvent], []
        else:
            return False
        self._observe(node, [vtk.vtkCommand.ModifiedEvent, *events], reshaped=False)
        self._observe(node, shapes, reshaped=True)
        return True

    def _observe(self, subject: Any, events: list[int], *, reshaped: bool) -> None:
        def notify(caller: Any, _event: str) -> None:
            self._changed(caller, reshaped)

        self._observers.setdefault(subject, []).extend(subject.AddObserver(event, notify) for event in events)

    def _release(self, subject: Any) -> None:
        for observer in self._observers.pop(subject):
            subject.RemoveObserver(observer)
