"""What the slice views show. Without a window these calls change the scene and nothing else."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import slicer

NECK_WINDOW = (350, 40)
"""Width and level, in Hounsfield units."""


def of_class(name: str) -> list[Any]:
    """The scene's nodes of a class."""
    return slicer.util.getNodesByClass(name)


def show_scan(volume: Any, segmentations: list[Any]) -> None:
    """Show ``volume`` with ``segmentations`` alone, so that no other scan's contours lie over it."""
    for segmentation in segmentations:
        segmentation.CreateDefaultDisplayNodes()
    for segmentation in of_class("vtkMRMLSegmentationNode"):
        if bool(segmentation.GetDisplayVisibility()) != (segmentation in segmentations):
            segmentation.SetDisplayVisibility(segmentation in segmentations)
    wanted = volume.GetID() if volume else None
    others = [view for view in of_class("vtkMRMLSliceCompositeNode") if view.GetBackgroundVolumeID() != wanted]
    for view in others:
        view.SetBackgroundVolumeID(wanted)
        view.SetForegroundVolumeID(None)
        view.SetLabelVolumeID(None)
    if others and volume and hasattr(slicer, "app"):
        slicer.app.applicationLogic().FitSliceToAll()


def highlight(segmentation: Any, segment_id: str) -> None:
    """Make one segment stand out, with a fill faint enough to read through. Empty text treats all alike."""
    display = segmentation.GetDisplayNode()
    if not display:
        return
    with slicer.util.NodeModify(display):
        if segment_id:
            display.SetOpacity2DFill(0.12)
            display.SetSliceIntersectionThickness(2)
            display.SetSegmentVisibility(segment_id, True)
        for other in segmentation.GetSegmentation().GetSegmentIDs():
            chosen = segment_id in ("", other)
            display.SetSegmentOpacity2DFill(other, 1.0 if chosen else 0.0)
            display.SetSegmentOpacity2DOutline(other, 1.0 if chosen else 0.45)


def centre_on(point: tuple[float, ...]) -> None:
    """Centre each slice view on a point in world coordinates."""
    for view in of_class("vtkMRMLSliceNode"):
        view.JumpSliceByCentering(*point)


@contextmanager
def paused() -> Iterator[None]:
    """Draw the views once, after all changes."""
    with slicer.util.RenderBlocker() if hasattr(slicer, "app") else nullcontext():
        yield
