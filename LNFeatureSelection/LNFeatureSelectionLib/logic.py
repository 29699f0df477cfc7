"""All that the panel does, for the panel, the Python console and batch scripts alike."""

import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import slicer

from LNFeatureSelectionLib import dependencies, outputs
from LNFeatureSelectionLib.arguments import absolute, command_line
from LNFeatureSelectionLib.predictions import SavedPredictions
from LNFeatureSelectionLib.reading.room import ReadingRoom
from LNFeatureSelectionLib.signals import Signal
from LNFeatureSelectionLib.worker import tasks
from LNFeatureSelectionLib.worker.job import Job
from LNFeatureSelectionLib.worker.runner import Runner
from lnfs.errors import InputError
from lnfs.files import PathLike
from lnfs.runs.folder import Run, open_run

if TYPE_CHECKING:
    from lnfs.signature.model import Model

DEMO_STUDY = "synthetic-demo-study"
_RESULTS_SETTING = "LNFeatureSelection/resultsFolder"
_INHERITED_BY_FIT = ("folds", "seed", "sda_ridge", "population", "generations")


def _temporary_folder() -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(prefix="lnfs-", dir=slicer.app.temporaryPath, ignore_cleanup_errors=True)


def _rows_so_far(run: Run) -> int:
    return len(run.table("summary")) + len(run.table("baselines"))


class Logic:
    """The module's logic.

    `load_demo`, `benchmark`, `fit` and `predict` work in a background process, one at a time. They wait for it and
    raise its error; with ``wait=False`` they return None at once, and ``runner`` follows the work. Their ``options``
    are those of the ``lnfs`` command of the same name: ``bin_width=10`` for ``--bin-width 10``. A ``source`` is the
    path of a cohort or a feature table, or None for the nodes of ``room``.
    """

    def __init__(self) -> None:
        self.room = ReadingRoom()
        self.runner = Runner()
        self.changed = Signal()
        """Emitted when ``run``, ``model`` or ``predictions`` is another."""
        self.run: Run | None = None
        self.model: Model | None = None
        self.model_path: Path | None = None
        self.predictions: SavedPredictions | None = None
        self.dark_pictures: bool | None = None
        """The theme of the panel's plots. None while there is no panel to draw them for."""
        self._pictures = _temporary_folder()
        self._writing: Path | None = None
        self._observer = slicer.mrmlScene.AddObserver(slicer.mrmlScene.EndCloseEvent, self._scene_closed)
        self.runner.changed.connect(self._follow_run)

    @property
    def results_folder(self) -> Path:
        """The folder that takes runs, predictions and the demo. Slicer remembers it."""
        chosen = slicer.app.userSettings().value(_RESULTS_SETTING)
        return absolute(chosen or Path(slicer.app.defaultScenePath, "LNFeatureSelection"))

    @results_folder.setter
    def results_folder(self, folder: PathLike | None) -> None:
        slicer.app.userSettings().setValue(_RESULTS_SETTING, str(absolute(folder)) if folder else "")

    @property
    def pictures(self) -> Path:
        """A temporary folder for the panel's plots of ``run``."""
        return Path(self._pictures.name)

    def missing_packages(self) -> list[str]:
        """The Python packages that `install_packages` would install."""
        return [requirement.name for requirement in dependencies.missing_packages()]

    def install_packages(self) -> None:
        """Install what a run needs and Slicer lacks. No installed package is changed, unless it is too old."""
        dependencies.install_packages()

    def load_demo(self, *, wait: bool = True) -> None:
        """Open a study of synthetic scans with labelled nodes. It is made the first time."""
        folder = self.results_folder / DEMO_STUDY
        if folder.exists():
            self.room.open_study(folder)
            return
        self.runner.check_idle()
        folder.parent.mkdir(parents=True, exist_ok=True)
        self.runner.start("demo", Job(tasks.demo_study, folder), lambda _: self.room.open_study(folder))
        if wait:
            self.runner.wait()

    def benchmark(
        self, source: PathLike | None = None, out: PathLike | None = None, *, wait: bool = True, **options: Any
    ) -> Run | None:
        """Score the selectors. ``out`` is by default a new folder in `results_folder`."""
        with self._preparing() as resources:
            table, origin = self._input(source, resources)
            folder = absolute(out) if out else self._new_folder("run", resources)
            argv = command_line("benchmark", table, options={"out": folder, **options})
            self._show(None)

            def done(_: None) -> None:
                outputs.note_source(folder, origin)
                self.run = open_run(folder)
                self.changed.emit()

            job = Job(tasks.benchmark, argv, folder, self.pictures, self.dark_pictures)
            self._writing = folder
            self.runner.start("benchmark", job, done, resources.pop_all())
        return self.run if wait and self.runner.wait() else None

    def cancel(self) -> None:
        """End the background work. Features that were extracted stay cached."""
        self.runner.cancel()

    def open_run(self, folder: PathLike) -> Run:
        """Make a past run the one on show."""
        if self.runner.name == "benchmark":
            self.runner.check_idle()
        run = open_run(absolute(folder))
        self._show(run)
        return run

    def finished_run(self) -> Run:
        """``run``, if it has finished."""
        if self.run is None or not self.run.finished:
            raise InputError("There is no finished run. Run a benchmark, or open a past run.")
        return self.run

    def outdated(self) -> str:
        """A sentence if ``run`` is older than the labels in ``room``; otherwise empty text."""
        return self.room.changes_since(self.run.folder) if self.run and self.run.finished else ""

    def export(self, destination: PathLike, name: str | None = None) -> None:
        """Copy one file of ``run``, such as ``features.csv``, or by default all of them as a zip archive."""
        outputs.export(self.finished_run(), absolute(destination), name)

    def show_node(self, row: Mapping[str, Any]) -> None:
        """Open the scan at the node that a row of ``run.table("misclassified")`` names."""
        self._go_to(row, outputs.noted_source(self.finished_run().folder))

    def fit(self, selector: str, out: PathLike, *, wait: bool = True, **options: Any) -> Path | None:
        """Freeze a signature on the nodes of ``run``, with its folds and seed, and make it the ``model``."""
        run, model = self.finished_run(), absolute(out)
        inherited = (*_INHERITED_BY_FIT, *["repeats"] * run.held_out)
        options = {name: run.info["settings"].get(name) for name in inherited} | options
        argv = command_line("fit", run.folder / "features.csv", options={"selector": selector, "out": model, **options})
        with self._preparing():
            self.runner.start("fit", Job(tasks.command, argv), lambda _: self.open_model(model))
        return model if wait and self.runner.wait() else None

    def open_model(self, path: PathLike) -> None:
        """Make the signature at ``path`` the ``model``. The predictions of another are taken off the nodes."""
        from lnfs.signature.model import load_model

        if self.runner.name == "predict":
            self.runner.check_idle()
        self.model, self.model_path = load_model(absolute(path)), absolute(path)
        self._show_predictions(None)

    def predict(
        self, source: PathLike | None = None, out: PathLike | None = None, *, wait: bool = True, **options: Any
    ) -> SavedPredictions | None:
        """Apply ``model``. ``out`` is by default ``predictions.csv`` in a new folder in `results_folder`."""
        if self.model_path is None:
            raise InputError("There is no signature yet. Freeze one with fit, or open one with open_model.")
        with self._preparing() as resources:
            table, origin = self._input(source, resources)
            path = absolute(out) if out else self._new_folder("predictions", resources) / "predictions.csv"
            job = Job(tasks.command, command_line("predict", self.model_path, table, options={"out": path, **options}))
            self._show_predictions(None)

            def done(_: None) -> None:
                self._show_predictions(SavedPredictions.read(path, origin))

            self.runner.start("predict", job, done, resources.pop_all())
        return self.predictions if wait and self.runner.wait() else None

    def show_predicted_node(self, index: int) -> None:
        """Open the scan at the node of ``predictions.rows[index]``."""
        if self.predictions is None:
            raise InputError("There are no predictions yet.")
        self._go_to(self.predictions.rows[index], self.predictions.source)

    def cleanup(self) -> None:
        """End the background work and let go of the scene."""
        self.cancel()
        slicer.mrmlScene.RemoveObserver(self._observer)
        self._pictures.cleanup()
        self.room.cleanup()

    def _preparing(self) -> ExitStack:
        self.runner.check_idle()
        if missing := self.missing_packages():
            raise InputError(f"This needs {', '.join(missing)}. Install them with the logic's install_packages().")
        return ExitStack()

    def _input(self, source: PathLike | None, resources: ExitStack) -> tuple[Path, Path | None]:
        """The path to give the worker, and the one by which the nodes are found later."""
        if source is not None:
            return absolute(source), outputs.images_of(absolute(source))
        table = self.room.cohort_for_run(resources.enter_context(_temporary_folder()))
        return table, table if self.room.study else None

    def _new_folder(self, kind: str, resources: ExitStack) -> Path:
        folder = outputs.new_folder(self.results_folder, kind)
        resources.callback(outputs.remove_if_unused, folder)
        return folder

    def _show(self, run: Run | None) -> None:
        self._pictures.cleanup()
        self.run, self._pictures, self._writing = run, _temporary_folder(), None
        self.changed.emit()

    def _follow_run(self) -> None:
        """Show the selectors that have finished so far."""
        if not (self.runner.busy and self.runner.name == "benchmark" and self._writing):
            return
        try:
            run = open_run(self._writing)
            fresh = not run.finished and _rows_so_far(run) > (_rows_so_far(self.run) if self.run else 0)
        except (InputError, OSError):  # not begun yet or, on Windows, just being replaced
            return
        if fresh:
            self.run = run
            self.changed.emit()

    def _show_predictions(self, predictions: SavedPredictions | None) -> None:
        self.predictions = predictions
        study = self.room.study
        here = (study.table, study.folder) if study else (None,)
        if predictions and self.model and predictions.source in here:
            self.room.show_predictions(predictions.captions(self.model.target.label(True)))
        elif self.room.predictions:
            self.room.show_predictions({})
        self.changed.emit()

    def _go_to(self, row: Mapping[str, Any], source: Path | None) -> None:
        if not row["segment_id"]:
            raise InputError("This node comes from a feature table, which does not say where its image is.")
        cohort = None if source is None or outputs.is_extracted(source) else source
        self.room.show_node(row["patient"], row["scan"], row["segment_id"], cohort)

    def _scene_closed(self, *_: object) -> None:
        self.cancel()
        self._show(None)
        self._show_predictions(None)
