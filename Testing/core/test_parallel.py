"""Pools and clusters give the same numbers, whatever happens to a worker."""

import os
import socket

import psutil
import pytest

import lnfs
from lnfs import parallel
from lnfs.demo.cohort import make_demo
from lnfs.parallel import WorkerLost, Workers
from support.deadly_tasks import blas_threads, square_or_die

pytestmark = pytest.mark.usefixtures("no_report")


@pytest.mark.parametrize("jobs", [1, 2])
def test_tasks_get_one_blas_thread(jobs):
    assert list(Workers(jobs).run(blas_threads, [(), ()])) == [1, 1]


def test_the_tasks_of_a_worker_that_dies_are_run_again(tmp_path):
    tasks = [(number, tmp_path / "died", False) for number in range(6)]
    assert list(Workers(2).run(square_or_die, tasks)) == [0, 1, 4, 9, 16, 25]
    assert (tmp_path / "died").exists()


def test_a_task_that_always_ends_its_worker_is_named(tmp_path):
    tasks = [(number, tmp_path / "died", True) for number in range(2, 5)]
    assert list(Workers(2).run(square_or_die, tasks, on_death=lambda index: f"task {index}")) == [4, "task 1", 16]
    with pytest.raises(WorkerLost, match="resumes"):
        list(Workers(2).run(square_or_die, tasks[1:]))


def test_a_cluster_that_loses_a_worker_gives_the_numbers_of_one_process(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    cohort = make_demo(tmp_path / "cohort", patients=6)
    settings = {"selectors": "RFE4,SDA20GA3", "repeats": 6, "folds": 2}
    local = lnfs.benchmark(cohort, tmp_path / "local", jobs=1, **settings)

    monkeypatch.setenv("LNFS_CACHE", str(tmp_path / "empty cache"))
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        victims = list(client.run(os.getpid).values())[:1]

        def kill_one(stage, done, total):
            if stage == "Selecting features" and done and victims:
                psutil.Process(victims.pop()).kill()

        address = cluster.scheduler_address
        remote = lnfs.benchmark(cohort, tmp_path / "cluster", scheduler=address, progress=kill_one, **settings)
    assert not victims
    for name in ("features.csv", "heldout.csv", "summary.csv"):
        assert (remote.folder / name).read_bytes() == (local.folder / name).read_bytes()


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(parallel, "_CONNECT_SECONDS", 0.5)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(lnfs.InputError, match=address):
            list(Workers(scheduler=address).run(abs, [(1,)]))
