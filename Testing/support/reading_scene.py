"""Loading and editing as Slicer does, with slicer-core."""

import slicer
from vtk.util.numpy_support import vtk_to_numpy


def _load(class_name, storage, path):
    node = slicer.mrmlScene.AddNewNodeByClass(class_name, path.name.partition(".")[0])
    storage.SetFileName(str(path))
    node.SetAndObserveStorageNodeID(slicer.mrmlScene.AddNode(storage).GetID())
    assert storage.ReadData(node)
    return node


def load_volume(path):
    storage = slicer.vtkMRMLVolumeArchetypeStorageNode()
    storage.SetSingleFile(True)
    return _load("vtkMRMLScalarVolumeNode", storage, path)


def load_segmentation(path):
    return _load("vtkMRMLSegmentationNode", slicer.vtkMRMLSegmentationStorageNode(), path)


def load_pair(folder):
    return load_volume(folder / "ct.nrrd"), load_segmentation(folder / "nodes.seg.nrrd")


def erase_lowest_slice(segmentation, segment_id):
    segment = segmentation.GetSegmentation().GetSegment(segment_id)
    labelmap = segment.GetRepresentation("Binary labelmap")
    voxels = vtk_to_numpy(labelmap.GetPointData().GetScalars()).reshape(labelmap.GetDimensions()[::-1])
    lowest = next(plane for plane in voxels if (plane == segment.GetLabelValue()).any())
    lowest[lowest == segment.GetLabelValue()] = 0
    labelmap.Modified()
