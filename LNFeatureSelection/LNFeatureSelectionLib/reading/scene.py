"""The scans and nodes of Slicer's scene."""

import json
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import slicer

from LNFeatureSelectionLib.reading.contours import Contours
from LNFeatureSelectionLib.reading.loading import OWNED
from LNFeatureSelectionLib.reading.model import Node, Scan
from LNFeatureSelectionLib.reading.patients import PATIENT, patients_of
from LNFeatureSelectionLib.reading.tags import TagWriter, read_tag, segments_in
from LNFeatureSelectionLib.reading.views import of_class
from LNFeatureSelectionLib.reading.volumes import file_of, image_of
from lnfs.cohort.classes import NODE_CLASSES, canonical_class
from lnfs.cohort.patients import unify
from lnfs.cohort.read import COHORT_TABLE, SYNTHETIC_MARK
from lnfs.cohort.study import COLUMNS, checked_classes, checked_patient, tidy, unused
from lnfs.cohort.study_import import NewScan
from lnfs.cohort.tags import NodeTag
from lnfs.errors import InputError
from lnfs.files import write_csv
from lnfs.imaging.segments import Segment
from lnfs.imaging.write import write_image, write_segments
from lnfs.tables.words import listed

_SCAN = "LNFeatureSelection.scan"
_PREVIEW = "SegmentationResultPreview"
_SETTINGS = "LNFeatureSelection.reading"


def scene_volumes() -> list[Any]:
    """The volumes that can be scans."""
    return [
        volume
        for volume in of_class("vtkMRMLScalarVolumeNode")
        if volume.GetClassName() == "vtkMRMLScalarVolumeNode"
        and volume.GetImageData()
        and not (volume.GetHideFromEditors() or volume.GetAttribute(OWNED))
    ]


class SceneSource:
    """One scan for each volume, and one for each segmentation whose volume is not known."""

    def __init__(self, contours: Contours, tags: TagWriter) -> None:
        self._contours, self._tags = contours, tags
        self._edited: dict[Any, float] = {}
        self._ambiguous: set[Any] = set()
        """Segmentations that have had a volume, or a choice of them. The last one left need not be theirs."""

    def scans(self) -> list[Scan]:
        """The scans as they are now."""
        scans = [self._scan(key, *parts) for key, parts in self._parts().items()]
        patients, names = unify([scan.patient for scan in scans]), unify([scan.name for scan in scans])
        taken: dict[str, list[str]] = defaultdict(list)
        for index, (patient, name) in enumerate(zip(patients, names, strict=True)):
            taken[patient].append(unused(name, taken[patient]))
            scans[index] = replace(scans[index], patient=patient, name=taken[patient][-1])
        return scans

    def load(self, key: str) -> tuple[Any, list[Any]]:
        """A scan's volume, None if it is not known, and its segmentations."""
        return self._parts()[key]

    def classes(self) -> Sequence[str]:
        """The classes on offer, which are saved with the scene."""
        settings = slicer.mrmlScene.GetSingletonNode(_SETTINGS, "vtkMRMLScriptedModuleNode")
        stored = settings.GetParameter("classes") if settings else ""
        return json.loads(stored) if stored else NODE_CLASSES

    def set_classes(self, names: Sequence[str]) -> None:
        """Choose the classes on offer."""
        settings = slicer.vtkMRMLScriptedModuleNode()
        settings.SetSingletonTag(_SETTINGS)
        settings.SetParameter("classes", json.dumps(checked_classes(names, "Classes")))
        slicer.mrmlScene.AddNode(settings)

    def rename(self, scan: Scan, patient: str | None, name: str | None) -> None:
        """Record what is given on the volume, which ``.mrb`` keeps, and in the tags, which ``.seg.nrrd`` keeps too."""
        volume, segmentations = self.load(scan.key)
        given = {} if patient is None else {"patient": checked_patient(patient, scan.name)}
        given |= {} if name is None else {"scan": tidy(name)}
        for field, text in given.items() if volume else ():
            volume.SetAttribute(PATIENT if field == "patient" else _SCAN, text)
        for segmentation in segmentations:
            for segment in segments_in(segmentation).values():
                self._tags.write(segment, replace(read_tag(segment), **given))

    def tag(self, scan: Scan, segmentation: Any, old: NodeTag, node_class: str) -> NodeTag:
        """The tag of a node that is given a class. It was read on this scan, so its volume is now certain."""
        volume = self.load(scan.key)[0]
        self.edited(segmentation)
        if volume is None:
            return replace(old, node_class=node_class)
        if not _linked_volume(segmentation):
            link(segmentation, volume)
        return NodeTag(
            node_class, old.patient or volume.GetAttribute(PATIENT) or "", volume.GetAttribute(_SCAN) or old.scan
        )

    def edited(self, node: Any) -> None:
        """Note that a volume's or a segmentation's voxels or classes have changed."""
        self._edited[node] = time.time()

    def leaving(self, node: Any) -> None:
        """Note who loses a volume before ``node`` leaves the scene, and release it."""
        if node in scene_volumes():
            self._ambiguous.update(self.load(node.GetID())[1])
        self._edited.pop(node, None)
        self._ambiguous.discard(node)

    def new_scans(self, scans: Sequence[Scan]) -> list[NewScan]:
        """The scans, to be read when they are written to files."""
        found = []
        for scan in scans:
            volume, segmentations = self.load(scan.key)
            file = file_of(volume)
            synthetic = file is not None and any((folder / SYNTHETIC_MARK).is_file() for folder in file.parents[:3])
            segments = partial(self._segments, scan, volume, segmentations)
            found.append(NewScan(scan.patient, scan.name, partial(image_of, volume), segments, synthetic=synthetic))
        return found

    def _segments(self, scan: Scan, volume: Any, segmentations: list[Any], _image: object) -> list[Segment]:
        segments = [segment for each in segmentations for segment in self._contours.segments(each, volume)]
        return [
            replace(segment, id=scan.run_id(node)[2], tag=NodeTag(node.node_class))
            for node, segment in zip(scan.nodes, segments, strict=True)
        ]

    def _parts(self) -> dict[str, tuple[Any, list[Any]]]:
        volumes = scene_volumes()
        parts: dict[str, tuple[Any, list[Any]]] = {volume.GetID(): (volume, []) for volume in volumes}
        previews = [editor.GetNodeReference(_PREVIEW) for editor in of_class("vtkMRMLSegmentEditorNode")]
        for segmentation in of_class("vtkMRMLSegmentationNode"):
            if segmentation.GetAttribute(OWNED) or segmentation.GetHideFromEditors() or segmentation in previews:
                continue
            volume = _linked_volume(segmentation)
            if volume or len(volumes) > 1:
                self._ambiguous.add(segmentation)
            elif volumes and segmentation not in self._ambiguous:
                volume = volumes[0]
            if volume in volumes:
                parts[volume.GetID()][1].append(segmentation)
            elif segmentation.GetSegmentation().GetNumberOfSegments():
                parts[segmentation.GetID()] = None, [segmentation]
        return parts

    def _scan(self, key: str, volume: Any, segmentations: list[Any]) -> Scan:
        nodes, tags, problem = [], [], ""
        for segmentation in segmentations:
            for segment_id, segment in segments_in(segmentation).items():
                try:
                    tag = read_tag(segment)
                except InputError as error:
                    tag, problem = NodeTag(), str(error)
                tags.append(tag)
                name = segment.GetName() or segment_id
                nodes.append(Node(segmentation.GetID(), segment_id, name, canonical_class(tag.node_class)))
        patients = patients_of(volume, segmentations, [tag.patient for tag in tags])
        if volume is None:
            problem = "choose the volume that this segmentation was drawn on."
        elif len(patients) > 1:
            problem = f"its volume and nodes name different patients ({listed(patients)}). Enter the right one."
        elif nodes and not patients:
            problem = problem or "enter its patient."
        names = [
            volume and volume.GetAttribute(_SCAN),
            *(tag.scan for tag in tags),
            (volume or segmentations[0]).GetName(),
        ]
        return Scan(
            key,
            patients[0] if len(patients) == 1 else "",
            tidy(next(filter(None, names), "")) or "scan",
            tuple(nodes),
            (volume.GetName() or key) if volume else "",
            problem,
            max(self._edited.get(node, 0.0) for node in (volume, *segmentations)),
        )


def export(scans: Sequence[NewScan], folder: Path) -> Path:
    """Write the scans' images, segmentations and cohort table into ``folder``, and return the table's path."""
    rows = []
    for number, scan in enumerate(scans, 1):
        image, files = scan.image(), (f"scan-{number}.nrrd", f"scan-{number}.seg.nrrd")
        write_image(folder / files[0], image, compress=False)
        write_segments(folder / files[1], scan.segments(image), image)
        rows.append((scan.patient, scan.scan, *files))
    if any(scan.synthetic for scan in scans):
        (folder / SYNTHETIC_MARK).write_text("These scans are synthetic.\n", "utf-8")
    write_csv(folder / COHORT_TABLE, COLUMNS, rows)
    return folder / COHORT_TABLE


def link(segmentation: Any, volume: Any) -> None:
    """Record the volume that a segmentation was drawn on, where Segment Editor looks for it too."""
    segmentation.SetReferenceImageGeometryParameterFromVolumeNode(volume)


def _linked_volume(segmentation: Any) -> Any:
    return segmentation.GetNodeReference(segmentation.GetReferenceImageGeometryReferenceRole())
