"""How the background work is getting on, and what must be there before it starts."""

import re

import qt
from slicer.i18n import tr as _

from LNFeatureSelectionLib.logic import Logic
from LNFeatureSelectionLib.ui.controls import Button, Label, row
from LNFeatureSelectionLib.ui.errors import confirm, show_error
from LNFeatureSelectionLib.worker.job import Stage
from LNFeatureSelectionLib.worker.runner import Runner
from lnfs.errors import InputError


def in_panel_words(message: str) -> str:
    """``message`` with the options of the command line named as the panel's controls are."""
    controls = {
        "--class-column": _("Class column"),
        "--patient-column": _("Patient column"),
        "--independent-rows": _("Independent rows"),
        "--classes": _("Classes"),
        "--include": _("Include"),
        "--params": _("Parameter file"),
        "--resample": _("Resample"),
        "--log-sigmas": _("LoG widths"),
        "--jobs": _("Jobs"),
        "--folds": _("Folds"),
        "--target": _("Target"),
    }
    return re.sub(rf"(?:^argument |(?<= ))({'|'.join(controls)})\b", lambda found: f"“{controls[found[1]]}”", message)


def busy_reason(runner: Runner) -> str:
    """Why no other work can start, if none can."""
    return _("Wait for the background work to end, or cancel it.") if runner.busy else ""


def ensure_packages(logic: Logic) -> None:
    """Install what is missing, if the user agrees."""
    if not (missing := ", ".join(logic.missing_packages())):
        return
    question = _(
        "This needs Python packages that Slicer does not include:\n\n{missing}\n\nDownload and install them into "
        "Slicer now? It is done once, takes about a minute, and leaves Slicer's own packages as they are."
    )
    if not confirm(question.format(missing=missing), _("Install")):
        raise InputError(_("Nothing was installed. You can go on labelling; to run, press the button again and agree."))
    logic.install_packages()


def _describe(stage: Stage) -> str:
    if not stage.name:
        return _("Starting…")
    if stage.seconds_left is None:
        return f"{stage.name}…"
    seconds = stage.seconds_left
    left = f"{max(round(seconds), 1)} s" if seconds < 90 else f"{round(seconds / 60)} min"
    return _("{stage}: about {time} left").format(stage=stage.name, time=left)


class Status(qt.QWidget):
    """Progress and Cancel while a job of one of these ``names`` runs; afterwards, the cause if it did not finish."""

    def __init__(self, runner: Runner, *names: str) -> None:
        super().__init__()
        self._runner, self._names = runner, names
        self.bar, self.stage, self.problem = qt.QProgressBar(), Label(), Label(warning=True)
        self.cancel = Button(_("Cancel"), _("Stop now. Features that were extracted are kept."), runner.cancel)
        self.details = Button(_("Details…"), _("Show all that the background process printed."), self._show_log)
        layout = qt.QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(row(self.bar, self.cancel))
        for widget in (self.stage, self.problem, self.details):
            layout.addWidget(widget)
        runner.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        job = self._runner.job if self._runner.name in self._names else None
        self.setVisible(job is not None and job.state != "finished")
        if job is None:
            return
        running = job.state == "running"
        self.bar.setVisible(running)
        self.cancel.setVisible(running)
        self.bar.setRange(0, job.stage.total or 1)
        self.bar.setValue(job.stage.done)
        self.stage.say(_describe(job.stage) if running else "" if job.error else _("Cancelled."))
        self.problem.say(in_panel_words(str(job.error or "")))
        self.details.setVisible(job.error is not None and not isinstance(job.error, InputError))

    def _show_log(self) -> None:
        if job := self._runner.job:
            show_error(str(job.error), job.log)
