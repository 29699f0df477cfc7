"""Following one job at a time from Slicer's event loop."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import qt
import slicer

from LNFeatureSelectionLib.signals import Signal
from LNFeatureSelectionLib.worker.job import Job, Stage
from lnfs.errors import InputError

_POLL_MS = 40
_PROGRESS_SECONDS = 0.4  # each notice makes Slicer repaint its window


class Runner:
    """``job`` is the current or the last job, and ``name`` what it was started as. Every way out ends in idle."""

    def __init__(self) -> None:
        self.changed = Signal()
        """Emitted when a job starts, advances or ends."""
        self.job: Job | None = None
        self.name = ""
        self._done: Callable[[Any], object] = lambda result: None
        self._resources = ExitStack()
        self._told = Stage(), 0.0
        self._timer = qt.QTimer()
        self._timer.connect("timeout()", self._poll)

    @property
    def busy(self) -> bool:
        """Whether a job is running."""
        return self.job is not None and self.job.state == "running"

    def check_idle(self) -> None:
        """Refuse to go on while a job is running."""
        if self.busy:
            raise InputError(f"Still busy with “{self.name}”. Wait for it to end, or cancel it.")

    def start(self, name: str, job: Job, done: Callable[[Any], object], resources: ExitStack | None = None) -> None:
        """Follow ``job`` in place of any other, and give ``done`` its result. ``resources`` are closed at any end."""
        self.cancel()
        self.name, self.job, self._done, self._resources = name, job, done, resources or ExitStack()
        self._timer.start(_POLL_MS)
        self.changed.emit()

    def cancel(self) -> None:
        """End the job, if one is running."""
        if self.job and self.busy:
            self.job.cancel()
            self._end()

    def wait(self) -> bool:
        """Keep Slicer working until the job ends. Return whether it finished, and raise its error if it failed."""
        job = self.job
        while job and job.state == "running":
            time.sleep(_POLL_MS / 4000)
            slicer.app.processEvents()
            self._poll()  # the timer cannot fire if this was called from one of its own notifications
        if job and job.error:
            raise job.error
        return job is not None and job.state == "finished"

    def _poll(self) -> None:
        job = self.job
        if not (job and self.busy):
            return
        job.poll()
        if self.busy:
            self._tell_progress(job.stage)
            return
        try:
            if job.state == "finished":
                self._done(job.result)
        except (InputError, OSError) as error:
            job.state, job.error = "failed", error
        finally:
            self._end()

    def _tell_progress(self, stage: Stage) -> None:
        told, when = self._told
        if stage != told and (stage.name != told.name or time.monotonic() - when > _PROGRESS_SECONDS):
            self._told = stage, time.monotonic()
            self.changed.emit()

    def _end(self) -> None:
        self._timer.stop()
        self._resources.close()
        self.changed.emit()
