"""Bringing a scan's files into the scene as nodes that Slicer's Save never writes back."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import slicer
import vtk

from LNFeatureSelectionLib.reading.views import NECK_WINDOW
from LNFeatureSelectionLib.reading.volumes import geometry_of
from lnfs.errors import InputError
from lnfs.imaging.formats import damaged
from lnfs.imaging.masks import read_segments
from lnfs.imaging.segments import declared_segments

OWNED = "LNFeatureSelection.owned"
"""Marks such nodes, which are not among the scene's own scans."""


@dataclass(frozen=True)
class Loaded:
    """A volume and its segmentation."""

    volume: Any
    segmentation: Any
    index_to_ras: Any

    def put_back(self) -> None:
        """Undo any move of either node: contours saved against a moved volume would miss its file's anatomy."""
        for node in (self.volume, self.segmentation):
            if node.GetTransformNodeID():
                logging.warning("A study's scan cannot be transformed. Transform a clone of %s.", node.GetName())
                node.SetAndObserveTransformNodeID(None)
        now = vtk.vtkMatrix4x4()
        self.volume.GetIJKToRASMatrix(now)
        if np.abs(slicer.util.arrayFromVTKMatrix(now) - slicer.util.arrayFromVTKMatrix(self.index_to_ras)).max() > 1e-6:
            self.volume.SetIJKToRASMatrix(self.index_to_ras)

    def remove(self, but: Any = None) -> None:
        """Take both out of the scene, except for one that is leaving it anyway."""
        for node in (self.segmentation, self.volume):
            for part in (node, node.GetDisplayNode()):
                if part and part is not but and part.GetScene():
                    slicer.mrmlScene.RemoveNode(part)


def load_scan(image: Path, contours: Path, name: str) -> Loaded:
    """Load a scan, in a soft-tissue window for the neck, with its ``.seg.nrrd``."""
    nodes = _node("vtkMRMLScalarVolumeNode", name), _node("vtkMRMLSegmentationNode", f"{name} nodes")
    loaded = Loaded(*nodes, vtk.vtkMatrix4x4())
    reader = slicer.vtkMRMLVolumeArchetypeStorageNode()
    reader.SetSingleFile(True)
    _read(reader, image, loaded.volume)
    loaded.volume.GetIJKToRASMatrix(loaded.index_to_ras)
    declared = read_segments(contours, geometry_of(loaded.volume))  # Slicer's reader ends the program on a cut file
    if len(declared) != len(declared_segments(contours)):
        raise damaged(contours, "some of its voxels belong to no segment")
    for node in nodes:
        slicer.mrmlScene.AddNode(node)
    try:
        if declared:  # Slicer's reader invents segments for a file that names none
            _read(slicer.vtkMRMLSegmentationStorageNode(), contours, loaded.segmentation)
        if loaded.segmentation.GetSegmentation().GetNumberOfSegments() != len(declared):
            raise damaged(contours)
    except InputError:
        loaded.remove()
        raise
    window = _node("vtkMRMLScalarVolumeDisplayNode", "")
    window.AutoWindowLevelOff()
    window.SetWindowLevel(*NECK_WINDOW)
    window.SetAndObserveColorNodeID("vtkMRMLColorTableNodeGrey")
    loaded.volume.SetAndObserveDisplayNodeID(slicer.mrmlScene.AddNode(window).GetID())
    loaded.segmentation.SetReferenceImageGeometryParameterFromVolumeNode(loaded.volume)
    loaded.segmentation.CreateDefaultDisplayNodes()
    loaded.segmentation.GetDisplayNode().SetSaveWithScene(False)
    return loaded


def _node(class_name: str, name: str) -> Any:
    node = getattr(slicer, class_name)()
    node.SetName(name)
    node.SetAttribute(OWNED, "true")
    node.SetSaveWithScene(False)
    return node


def _read(reader: Any, path: Path, node: Any) -> None:
    if not path.is_file():
        raise InputError(f"{path}: the file is missing.")
    reader.SetFileName(str(path))
    if not reader.ReadData(node):
        raise damaged(path)
