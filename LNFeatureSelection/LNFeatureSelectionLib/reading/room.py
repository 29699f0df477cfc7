"""The reading room: all that the panel's first two sections do, for the console too."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from LNFeatureSelectionLib.reading.dicom import Series
from LNFeatureSelectionLib.reading.labeller import Labeller
from LNFeatureSelectionLib.reading.loading import Loaded
from LNFeatureSelectionLib.reading.model import Node, NodeId, Scan
from LNFeatureSelectionLib.reading.navigator import later
from LNFeatureSelectionLib.reading.preview import preview
from LNFeatureSelectionLib.reading.readiness import Readiness, assess, scan_problems
from LNFeatureSelectionLib.reading.scene import export
from LNFeatureSelectionLib.reading.staleness import changes_since
from LNFeatureSelectionLib.reading.study import StudySource
from lnfs.cohort.patients import patient_key
from lnfs.cohort.study import MANIFEST, Study
from lnfs.cohort.study_import import Added, NewScan, add_scans, scans_in
from lnfs.errors import InputError
from lnfs.files import PathLike
from lnfs.progress import Progress, silent

Source = PathLike | Sequence[Series] | None
"""A cohort table or folder, series of `LNFeatureSelectionLib.reading.dicom.dicom_series`, or None for the scene."""

_POLL_MS = 2000


class ReadingRoom(Labeller):
    """The nodes of the scene or, while one is open, of a study."""

    def __init__(self) -> None:
        super().__init__()
        self.predictions: Mapping[NodeId, str] = {}
        self._preview: Loaded | None = None
        self._notice: tuple[Scan | None, str] = None, ""
        self._polling = later(_POLL_MS, self.poll)

    @property
    def study(self) -> Study | None:
        """The open study."""
        return self._study.study if self._study else None

    def create_study(self, folder: PathLike, source: Source = None, progress: Progress = silent) -> Added:
        """Copy the scans of ``source`` into a new study, and open it."""
        scans = self._new_scans(source)
        self.save()
        study = Study.create(folder)
        if source is None:
            study.set_classes(self._scene.classes())
        try:
            return add_scans(study, scans, progress)
        finally:
            self.open_study(folder)

    def add_scans(self, source: Source = None, progress: Progress = silent) -> Added:
        """Copy more scans into the open study. Those that it has already are left as they are."""
        study = self._open()
        try:
            return add_scans(study.study, self._new_scans(source), progress)
        finally:
            self.refresh()

    def remove_scan(self, scan: Scan | None = None) -> None:
        """Take a scan out of the open study. Its contours are kept in the study's folder ``replaced``."""
        scan, study = scan or self._shown(), self._open()
        self.save()
        study.remove(scan.key)
        self._publish()

    def open_study(self, folder: PathLike) -> None:
        """Open a study at its last edit, in place of the scene's nodes."""
        study = Study(folder)
        self.close_study()
        self._study, self._scans = StudySource(study, self._contours), None
        if self._polling:
            self._polling.start()
        key, segment_id = study.bookmark()
        scans = sorted(self.scans(), key=lambda scan: (scan.key != key, bool(scan.problem), not scan.unlabelled))
        edited = Node(key, segment_id, "", "")
        with suppress(InputError):  # `notice` names a bad scan, which must not lock the reader out of the others
            if scans and edited in scans[0].nodes:
                self.select(edited)
            elif scans:
                self.open_scan(scans[0])
        self._publish()

    def close_study(self) -> None:
        """Save, and go back to the scene's nodes."""
        self.save()
        self._end_preview()
        if self._study:
            self._study.unload()
        self._study, self._scan_key, self._node, self._notice, self.predictions = None, "", None, (None, ""), {}
        self._steps.clear()
        self._publish()

    def refresh(self) -> None:
        """Look at all of the study's files for changes from elsewhere."""
        if self._study:
            self._study.refresh()
        self.poll()
        self._publish()

    def poll(self) -> None:
        """Look at the table and the scan on show, and try again to save what could not be. Runs every two seconds."""
        if not (study := self._study):
            return
        if self._polling:
            self._polling.start()
        before = study.status()
        with suppress(InputError, OSError):  # each is reported by `notice`
            self.save()
            if study.poll():
                self._reload("This scan was changed elsewhere, and has been loaded again.")
        self._scans = None
        if study.status() != before:
            self._publish()

    @property
    def notice(self) -> str:
        """What the reader must know now of the study or of the scan on show."""
        scan = self.scan
        if self._study and (trouble := self._study.trouble()):
            return trouble
        if scan and scan.problem:
            return f"{scan.title}: {scan.problem}"
        return self._notice[1] if self._notice[0] == scan else ""

    @property
    def conflict(self) -> bool:
        """Whether the scan on show was changed both here and elsewhere."""
        return self._study is not None and self._study.conflict()

    def resolve_conflict(self, *, keep_mine: bool) -> Path:
        """Let one version into the study. The other is kept at the path returned."""
        if not self.conflict:
            raise InputError("The scan on show has no conflict.")
        self.save()
        aside = self._open().resolve(keep_mine=keep_mine)
        self._reload(f"The other version is kept in the study as {aside.parent.name}/{aside.name}.")
        return aside

    def readiness(self) -> Readiness:
        """Nodes and patients by class, and what blocks a run."""
        return assess(self.scans(), self.classes(), self._study.trouble() if self._study else "")

    def cohort_for_run(self, folder: PathLike) -> Path:
        """The table of a cohort with every node: the study's own, or the scene's, written into ``folder``."""
        self.refresh()
        if problems := scan_problems(self.scans(), self._study.trouble() if self._study else ""):
            raise InputError("\n".join(problems))
        if self._study:
            return self._study.study.table
        return export(self._scene.new_scans([scan for scan in self.scans() if scan.nodes]), Path(folder))

    def show_node(self, patient: str, scan: str, segment_id: str, cohort: PathLike | None = None) -> None:
        """Go to the node of a run's row. ``cohort`` is the run's input, if that was not the scene.

        A study is opened. Of any other cohort the one scan is shown, read only.
        """
        if cohort is not None:
            path = Path(cohort).absolute()
            folder = path if path.is_dir() else path.parent
            if not (folder / MANIFEST).is_file():
                self._leave()
                self._preview = preview(path, (patient, scan, segment_id))
                self._publish()
                return
            if not (self.study and self.study.folder.samefile(folder)):
                self.open_study(folder)
        wanted = patient_key(patient), patient_key(scan)
        scans = (each for each in self.scans() if (patient_key(each.patient), patient_key(each.name)) == wanted)
        node = next((node for each in scans for node in each.nodes if each.run_id(node)[2] == segment_id), None)
        if node is None:
            where = "the open study" if self._study else "the scene"
            raise InputError(f"{patient}, {scan}: this node is not in {where}. Was it deleted, or its scan renamed?")
        self.select(node)

    def changes_since(self, run_folder: PathLike) -> str:
        """A sentence if the run is older than the labels; empty text if it is not, or is of other data."""
        return changes_since(Path(run_folder), self.scans())

    def show_predictions(self, predictions: Mapping[NodeId, str]) -> None:
        """Show a text beside each node that a run's row names. Nothing is stored, and no class changes."""
        self.predictions = dict(predictions)
        self._publish()

    def cleanup(self) -> None:
        """Save, and let go of the scene."""
        try:
            self.close_study()
        finally:
            self._watcher.stop()
            for timer in filter(None, (self._settling, self._polling)):
                timer.stop()

    def _open(self) -> StudySource:
        if self._study is None:
            raise InputError("Open or create a study first.")
        return self._study

    def _new_scans(self, source: Source) -> list[NewScan]:
        if source is None:
            scans = self._scene.scans()
            problems = [
                f"{scan.title}: {scan.problem or 'enter its patient.'}"
                for scan in scans
                if scan.problem or not scan.patient
            ]
            if problems or not scans:
                hint = ["Close the study to see the scene's scans."] if self._study else []
                raise InputError("\n".join([*problems[:5], *hint] if scans else ["The scene has no volume to copy."]))
            return self._scene.new_scans(scans)
        return scans_in(source) if isinstance(source, str | os.PathLike) else [each.new_scan() for each in source]

    def _reload(self, notice: str) -> None:
        scan, node = self._shown(), self.node
        self._open().unload()
        self._scan_key, self._node, self._scans, self._notice = "", None, None, (scan, notice)
        self._steps = [step for step in self._steps if step.scan != scan]
        if node and self._scan_with(node):
            self.select(node)
        elif scan in self.scans():
            self.open_scan(scan)
        else:
            self._publish()

    def _leave(self) -> None:
        super()._leave()
        self._end_preview()

    def _end_preview(self) -> None:
        if self._preview:
            self._preview.remove()
            self._preview = None
