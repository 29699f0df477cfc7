"""The scans and nodes of an open study. One scan is in the scene; the others are known from their files' headers."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from LNFeatureSelectionLib.reading.contours import Contours
from LNFeatureSelectionLib.reading.loading import Loaded, load_scan
from LNFeatureSelectionLib.reading.model import Node, Scan
from LNFeatureSelectionLib.reading.palette import class_colour
from LNFeatureSelectionLib.reading.tags import other_tags, read_tag, segments_in
from LNFeatureSelectionLib.reading.volumes import geometry_of
from lnfs.cohort.classes import canonical_class
from lnfs.cohort.study import Study, StudyScan, stamp
from lnfs.cohort.study_saving import GuardedFile, drafts_in
from lnfs.cohort.tags import NodeTag
from lnfs.errors import InputError
from lnfs.imaging.segments import declared_segments
from lnfs.imaging.write import Packed, pack, write_segments


class StudySource:
    """Keeps the scan in the scene and its file in step."""

    def __init__(self, study: Study, contours: Contours) -> None:
        self.study = study
        self.key = ""
        """The scan in the scene."""
        self.loaded: Loaded | None = None
        self._row: StudyScan | None = None
        self._contours = contours
        self._drafts = Path.home() / ".lnfs" / "drafts" / study.id
        self._files: dict[str, GuardedFile] = {}
        """The file of the scan in the scene, and those with work that is not in the study yet."""
        self._saved: object = None
        self._packed: tuple[list[bytes], Packed] | None = None
        self._stored: dict[str, tuple[object, Scan]] = {}
        self._table_problem = ""
        self._unsaved = ""
        self.refresh()

    def scans(self) -> list[Scan]:
        """The scans as they are now."""
        return [self._current(scan) if key in self._files else scan for key, (_, scan) in self._stored.items()]

    def load(self, key: str) -> tuple[Any, list[Any]]:
        """Put a scan in the scene in place of the last one, and return its volume and segmentation."""
        if key != self.key or not self.loaded:
            self.save()
            row = self.study.listed(key)
            file = self._files.get(key) or GuardedFile(self.study.segmentation(key), self._drafts)
            self.unload()
            state, scan = self._stored[key]
            try:
                self.loaded = load_scan(self.study.folder / row.image, file.source, f"{row.patient} {row.scan}")
            except InputError as error:
                self._stored[key] = state, replace(scan, nodes=(), problem=str(error))
                raise
            self._stored[key] = None, scan
            self.key, self._row, self._files[key] = key, row, file
            for segment in segments_in(self.loaded.segmentation).values():
                segment.SetColor(*class_colour(canonical_class(read_tag(segment).node_class), self.study.classes))
            self._saved, self._packed = self._state(self.loaded), None
            self._pack(self.loaded)
            self._read(key)
        return self.loaded.volume, [self.loaded.segmentation]

    def unload(self, but: Any = None) -> None:
        """Take the scan out of the scene. Call `save` first."""
        loaded, key = self.loaded, self.key
        self.loaded, self.key, self._unsaved = None, "", ""
        if loaded:
            loaded.remove(but)
            if not self._files[key].waiting:
                del self._files[key]
            self._read(key)

    def classes(self) -> Sequence[str]:
        """The classes on offer."""
        return self.study.classes

    def set_classes(self, names: Sequence[str]) -> None:
        """Choose the classes on offer."""
        self.study.set_classes(names)
        self.refresh()

    def rename(self, scan: Scan, patient: str | None, name: str | None) -> None:
        """Correct a scan's patient or name in the table."""
        self.study.rename(scan.key, patient, name)
        self.refresh()

    def tag(self, _scan: Scan, _segmentation: Any, _old: NodeTag, node_class: str) -> NodeTag:
        """The tag of a node that is given a class. Patient and scan stand in the table alone."""
        return NodeTag(node_class)

    def save(self, segment_id: str = "") -> None:
        """Write the scan in the scene, if it has changed. An error means that the work exists only in memory."""
        if self.loaded:
            self.loaded.put_back()
        if not self.loaded or (state := self._state(self.loaded)) == self._saved:
            self._unsaved = ""
            return
        segments = self._contours.segments(self.loaded.segmentation, self.loaded.volume)
        geometry, packed = geometry_of(self.loaded.volume), self._pack(self.loaded)
        try:
            self._files[self.key].save(lambda path: write_segments(path, segments, geometry, packed))
        except OSError as error:
            self._unsaved = (
                f"NOT SAVED. Neither the study nor {self._drafts} can be written ({error.strerror}). "
                "Keep this scan open and free some space: saving is tried again every few seconds."
            )
            raise InputError(self._unsaved) from error
        self._saved, self._unsaved = state, ""
        self._read(self.key)
        self.study.set_bookmark(self.key, segment_id)

    def refresh(self) -> None:
        """Look at every file of the study, and take up the drafts that an earlier session left."""
        self._refresh_table()
        drafts = drafts_in(self._drafts)
        for key in self.study.scans:
            if key not in self._files and self.study.segmentation(key).name in drafts:
                self._files[key] = GuardedFile(self.study.segmentation(key), self._drafts)
        self._retry()
        known, self._stored = self._stored, {}
        for key in dict.fromkeys([*self.study.scans, *filter(None, [self.key])]):
            if key in known:
                self._stored[key] = known[key]
            self._read(key)

    def poll(self) -> bool:
        """Cheaply look for changes from elsewhere, and say whether the scan in the scene is out of date."""
        if self._refresh_table():
            self.refresh()
        self._retry()
        file = self._files.get(self.key)
        with suppress(OSError):
            return file is not None and not file.waiting and file.path.exists() and file.changed_elsewhere()
        return False

    def remove(self, key: str) -> None:
        """Take a scan out of the study."""
        if key in self._files and self._files[key].waiting:
            raise InputError("This scan has work that is not in the study yet. Settle that first.")
        if key == self.key:
            self.unload()
        self.study.remove(key)
        self.refresh()

    def status(self) -> object:
        """Differs after a `poll` that found something to show."""
        files = [(key, file.waiting, file.conflict, file.failure) for key, file in self._files.items()]
        return files, self.trouble(), self.study.scans, self.study.classes

    def conflict(self) -> bool:
        """Whether the scan in the scene was changed both here and elsewhere."""
        return self.key in self._files and self._files[self.key].conflict

    def resolve(self, *, keep_mine: bool) -> Path:
        """End the conflict, and return where the other version is kept."""
        aside = self._files[self.key].resolve(keep_mine=keep_mine)
        if keep_mine and self._row and self.key not in self.study.scans:
            self.study.add(self._row)
        return aside

    def trouble(self) -> str:
        """What the reader must know of the study as a whole."""
        return self._unsaved or self._table_problem

    def _refresh_table(self) -> bool:
        try:
            self._table_problem = ""
            return self.study.refresh()
        except InputError as error:
            self._table_problem = str(error)
            return False

    def _retry(self) -> None:
        for key, file in list(self._files.items()):
            if file.waiting:
                file.retry()
                if not file.waiting and key != self.key:
                    del self._files[key]
                self._read(key)

    def _pack(self, loaded: Loaded) -> Packed:
        """The compressed voxels, made again only after a contour has changed, so that a class is saved at once."""
        contours = [
            self._contours.of(loaded.segmentation, each, loaded.volume) for each in segments_in(loaded.segmentation)
        ]
        digests = [contour.digest for contour in contours]
        if self._packed is None or self._packed[0] != digests:
            self._packed = digests, pack([contour.mask for contour in contours], geometry_of(loaded.volume))
        return self._packed[1]

    def _state(self, loaded: Loaded) -> object:
        """All that is saved of the segments, except for colours, which follow from the classes."""
        return [
            (
                segment_id,
                segment.GetName(),
                read_tag(segment),
                other_tags(segment),
                self._contours.of(loaded.segmentation, segment_id, loaded.volume).digest,
            )
            for segment_id, segment in segments_in(loaded.segmentation).items()
        ]

    def _read(self, key: str) -> None:
        """Read a scan's header again if its row or its files have changed."""
        row = self.study.scans.get(key)
        if row is None:
            if key != self.key:
                self._stored.pop(key, None)
            return
        path = self._files[key].source if key in self._files else self.study.segmentation(key)
        written = stamp(path)
        state = row, written, stamp(self.study.folder / row.image)
        if key in self._stored and self._stored[key][0] == state:
            return
        nodes, problem = [], "" if state[2] else f"its image, {row.image}, is missing."
        try:
            nodes = [Node(key, s.id, s.name, canonical_class(s.tag.node_class)) for s in declared_segments(path)]
        except InputError as error:
            problem = str(error)
        edited = written[0] / 1e9 if written else 0.0
        self._stored[key] = state, Scan(key, row.patient, row.scan, tuple(nodes), "", problem, edited)

    def _current(self, scan: Scan) -> Scan:
        file, nodes, problem = self._files[scan.key], scan.nodes, scan.problem
        if self.loaded and scan.key == self.key:
            nodes = tuple(
                Node(
                    scan.key, segment_id, segment.GetName() or segment_id, canonical_class(read_tag(segment).node_class)
                )
                for segment_id, segment in segments_in(self.loaded.segmentation).items()
            )
        if file.conflict:
            problem = "changed both here and elsewhere. Choose which version the study keeps."
        elif file.waiting:
            problem = (
                f"the study cannot be written ({file.failure}). Your work is safe on this computer, "
                "and goes into the study as soon as it can."
            )
        elif scan.key not in self.study.scans:
            problem = "removed from the study elsewhere."
        return replace(scan, nodes=nodes, problem=problem)
