"""The background process, started from plain Python. Testing/app starts it through Slicer's launcher."""

import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from LNFeatureSelectionLib.worker import tasks
from LNFeatureSelectionLib.worker.job import Job, WorkerError
from lnfs.errors import InputError
from support import worker_tasks
from support.processes import assert_all_end, wait_for

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def _importable_tasks(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(ROOT / "Testing"), str(ROOT / "LNFeatureSelection")]))


def finish(job):
    stages = []
    while job.state == "running":
        job.poll()
        stages.append(job.stage)
        time.sleep(0.005)
    return stages


def pool_in(folder):
    """The worker, first, and all below it, once both processes of its pool are at work."""
    wait_for(lambda: len(list(folder.glob("*.pid"))) == 3)
    known = [psutil.Process(int(path.stem)) for path in folder.glob("*.pid")]
    worker = next(process for process in known if process.parent() not in known)
    return [worker, *worker.children(recursive=True)]


def test_progress_arrives_with_the_time_left():
    job = Job(worker_tasks.count, 0.05)
    stages = finish(job)
    assert job.state == "finished"
    assert (stages[-1].name, stages[-1].done, stages[-1].total, stages[-1].seconds_left) == ("Zählen", 10, 10, 0)
    assert any(stage.seconds_left for stage in stages)


def test_arguments_and_result_travel_unchanged():
    text = ["-style", "--launcher-help", 'a "b" $HOME %PATH% \\', "頸部\n"]
    job = Job(worker_tasks.echo, text)
    finish(job)
    assert job.result == text


@pytest.mark.parametrize(
    ("argv", "message"),
    [(["benchmark", "nöne.csv", "--out", "run"], "nöne.csv"), (["benchmark", "--folds", "many"], "argument --folds")],
)
def test_bad_input_gives_the_message_of_the_command_line(argv, message):
    job = Job(tasks.command, argv)
    finish(job)
    assert isinstance(job.error, InputError)
    assert str(job.error).startswith(message)


def test_an_exception_is_reported_with_its_cause():
    job = Job(worker_tasks.fail)
    finish(job)
    assert isinstance(job.error, WorkerError)
    assert str(job.error).endswith("MemoryError: no room for the grey levels")
    assert "worker_tasks.py" in job.log


def test_a_killed_worker_is_a_failure():
    job = Job(worker_tasks.die)
    finish(job)
    assert job.state == "failed"
    assert "ended abruptly" in str(job.error)
    assert str(job.error).endswith("measuring")


def test_cancelling_ends_the_pool_and_is_no_error(tmp_path):
    job = Job(worker_tasks.hang_with_a_pool, tmp_path)
    processes = pool_in(tmp_path)
    job.cancel()
    assert (job.state, job.error) == ("cancelled", None)
    assert_all_end(processes)


def test_the_pool_of_a_killed_worker_is_ended(tmp_path):
    job = Job(worker_tasks.hang_with_a_pool, tmp_path)
    processes = pool_in(tmp_path)
    processes[0].kill()
    finish(job)
    assert_all_end(processes)


def test_worker_and_pool_end_when_their_parent_is_killed(tmp_path):
    script = (
        "import sys; from LNFeatureSelectionLib.worker.job import Job; from support import worker_tasks; "
        "job = Job(worker_tasks.hang_with_a_pool, sys.argv[1]); input()"
    )
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", script, tmp_path], stdin=subprocess.PIPE, env=environment) as parent:
        processes = pool_in(tmp_path)
        parent.kill()
    assert_all_end(processes)
