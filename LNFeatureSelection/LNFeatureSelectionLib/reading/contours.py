"""Each segment's own mask, in its volume's coordinates.

Slicer's export merges layers and clips to the volume without saying so. Here the stored voxels are taken as they are
and placed by `lnfs.imaging`, just as the command line places those of a file.
"""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import SimpleITK as sitk
import slicer
import vtk
from vtk.util.numpy_support import vtk_to_numpy

from LNFeatureSelectionLib.reading.tags import other_tags, read_tag, segments_in
from LNFeatureSelectionLib.reading.volumes import FLIP, geometry_of, grid_of
from lnfs.errors import InputError
from lnfs.imaging.grid import Grid
from lnfs.imaging.inspect import Inspection, inspect_mask
from lnfs.imaging.segments import EMPTY, Segment

LABELMAP = "Binary labelmap"


@dataclass(frozen=True)
class Contour:
    """A segment's voxels, None if it has none, and the geometry of its volume."""

    mask: sitk.Image | None
    geometry: Any

    @cached_property
    def inspection(self) -> Inspection:
        """Its size and faults."""
        return Inspection(problem=EMPTY) if self.mask is None else inspect_mask(self.mask, self.geometry)

    @cached_property
    def digest(self) -> bytes:
        """Equal for equal voxels in equal places."""
        if self.mask is None:
            return b""
        place = repr((self.mask.GetSize(), np.round(self.mask.GetOrigin(), 4).tolist())).encode()
        return hashlib.sha256(place + sitk.GetArrayViewFromImage(self.mask).tobytes()).digest()

    def centre(self, volume: Any) -> tuple[float, ...] | None:
        """The world position of its voxel nearest its middle, which for a ring or two parts is not the middle."""
        if self.mask is None:
            return None
        voxels = sitk.GetArrayViewFromImage(self.mask)
        found = np.flatnonzero(voxels)
        sample = np.unravel_index(found[:: 1 + len(found) // 50_000], voxels.shape)
        points = Grid.of(self.mask).points(np.column_stack(sample[::-1])) * FLIP
        point = points[np.square(points - points.mean(axis=0)).sum(axis=1).argmin()]
        return tuple(_between(volume, None).TransformPoint(point.tolist()))


class Contours:
    """Reads a segment's voxels again only after they, its volume or a transform have changed."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str], tuple[object, Contour]] = {}

    def of(self, segmentation: Any, segment_id: str, volume: Any) -> Contour:
        """The contour of one segment."""
        segments = segmentation.GetSegmentation()
        segment, geometry = segments.GetSegment(segment_id), geometry_of(volume)
        source = segment.GetRepresentation(segments.GetSourceRepresentationName())
        moved = [_transform_time(node) for node in (segmentation, volume)]
        state = source.GetMTime() if source else 0, segment.GetLabelValue(), geometry, moved
        key = segmentation.GetID(), segment_id
        if key not in self._known or self._known[key][0] != state:
            self._known[key] = state, Contour(_mask(segmentation, segment_id, volume) if source else None, geometry)
        return self._known[key][1]

    def segments(self, segmentation: Any, volume: Any) -> list[Segment]:
        """All its segments, ready for `lnfs.imaging.write.write_segments`."""
        found = []
        for value, (segment_id, segment) in enumerate(segments_in(segmentation).items(), 1):
            mask = self.of(segmentation, segment_id, volume).mask
            name, colour = segment.GetName() or segment_id, segment.GetColor()
            found.append(
                Segment(segment_id, name, value, 0, read_tag(segment), mask, None, colour, other_tags(segment))
            )
        return found

    def forget(self, segmentation: Any) -> None:
        """Release what is known of a segmentation that has left the scene."""
        self._known = {key: known for key, known in self._known.items() if key[0] != segmentation.GetID()}


def _transform_time(node: Any) -> object:
    transform = node.GetParentTransformNode()
    return transform and (transform.GetID(), transform.GetTransformToWorldMTime())


def _between(source: Any, target: Any) -> Any:
    """The transform from one node's coordinates to another's, or to the world's if that is None."""
    transform = vtk.vtkGeneralTransform()
    ends = source.GetParentTransformNode(), target.GetParentTransformNode() if target else None
    slicer.vtkMRMLTransformNode.GetTransformBetweenNodes(*ends, transform)
    return transform


def _mask(segmentation: Any, segment_id: str, volume: Any) -> sitk.Image | None:
    segments, linear = segmentation.GetSegmentation(), vtk.vtkTransform()
    to_volume = _between(segmentation, volume)
    is_linear = slicer.vtkMRMLTransformNode.IsGeneralTransformLinear(to_volume, linear)
    if segments.GetSourceRepresentationName() != LABELMAP or not is_linear:
        segments = _converted(segments, segment_id, to_volume, volume)
        linear.Identity()
    segment = segments.GetSegment(segment_id)
    labelmap = segment.GetRepresentation(LABELMAP)
    if labelmap is None or labelmap.IsEmpty() or labelmap.GetPointData().GetScalars() is None:
        return None
    voxels = vtk_to_numpy(labelmap.GetPointData().GetScalars()).reshape(labelmap.GetDimensions()[::-1])
    slices = np.flatnonzero(voxels.max(axis=(1, 2)))  # a layer can be as large as the scan
    if not slices.size:
        return None
    matrix = vtk.vtkMatrix4x4()
    labelmap.GetImageToWorldMatrix(matrix)
    grid = grid_of(slicer.util.arrayFromVTKMatrix(linear.GetMatrix()) @ slicer.util.arrayFromVTKMatrix(matrix))
    inside = voxels[slices[0] : slices[-1] + 1] == segment.GetLabelValue()
    return grid.crop(inside, np.add(labelmap.GetExtent()[::2], (0, 0, slices[0])))


def _converted(segments: Any, segment_id: str, to_volume: Any, volume: Any) -> Any:
    """A copy of one segment, warped into the volume's coordinates and, if it is a surface, filled on its grid."""
    copy, segment, matrix = slicer.vtkSegmentation(), slicer.vtkSegment(), vtk.vtkMatrix4x4()
    source = segments.GetSourceRepresentationName()
    copy.SetSourceRepresentationName(source)
    copy.CopyConversionParameters(segments)
    segment.DeepCopy(segments.GetSegment(segment_id))
    segment.RemoveAllRepresentations(source)
    copy.AddSegment(segment, segment_id)
    copy.ApplyNonLinearTransform(to_volume)
    volume.GetIJKToRASMatrix(matrix)
    geometry = slicer.vtkSegmentationConverter.SerializeImageGeometry(matrix, volume.GetImageData())
    copy.SetConversionParameter("Reference image geometry", geometry)
    copy.SetConversionParameter("Crop to reference image geometry", "0")
    copy.SetConversionParameter("Oversampling factor", "1")
    if not copy.CreateRepresentation(LABELMAP):
        raise InputError(f"Segment {segment.GetName()!r}: Slicer cannot turn its {source.lower()} into voxels.")
    return copy
