"""Worker processes: results, errors, cancelling, and never leaving a process behind."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from batch_support import has_ended, until, workers_of, write
from lightrender import InputError, RenderError
from lightrender.errors import notice
from lightrender.jobs import pool
from lightrender.processes.worker import Died, Worker, stop_workers

TASKS = """
import os, subprocess, sys, time

def call(function, *arguments):
    return function(*arguments[:-1])

def report_for_ever(progress):
    while True:
        progress("waiting")
        time.sleep(0.01)

def hang_with_a_child(progress):
    subprocess.run([sys.executable, "-c", "import time; time.sleep(600)"])
"""


@pytest.fixture
def tasks(tmp_path, monkeypatch):
    """A module of tasks that workers can import."""
    monkeypatch.syspath_prepend(write(tmp_path / "modules/sample_tasks.py", TASKS).parent)
    return __import__("sample_tasks")


@pytest.fixture
def worker(tasks):
    worker = Worker()
    yield worker
    stop_workers([worker])


def run(worker, *request, **limits):
    worker.submit(*request)
    return worker.result(**limits)


def test_a_worker_survives_errors_printing_and_cancelling(tasks, worker):
    pid = run(worker, tasks.call, os.getpid)
    assert run(worker, tasks.call, os.write, 1, b"a driver's message") == 18
    with pytest.raises(RenderError, match=r"^ValueError: invalid literal"):
        run(worker, tasks.call, int, "x")
    with pytest.raises(InputError, match=r"^wrong$"):
        run(worker, tasks.call, exec, "import lightrender; raise lightrender.InputError('wrong')")
    worker.submit(tasks.report_for_ever)
    worker.cancel()
    with pytest.raises(RenderError, match="cancelled"):
        worker.result()
    assert run(worker, tasks.call, os.getpid) == pid != os.getpid()


def test_a_crash_is_reported_with_its_cause(tasks, worker):
    with pytest.raises(Died, match="status 3"):
        run(worker, tasks.call, os._exit, 3)
    assert not worker.is_alive


def test_a_task_that_grows_past_its_memory_limit_is_reported(tasks, worker):
    with pytest.raises(MemoryError):
        run(worker, tasks.call, exec, "import time; kept = b'x' * 200_000_000; time.sleep(600)", max_bytes=100_000_000)


def test_stopping_a_stuck_worker_also_ends_its_children(tasks, worker):
    process = psutil.Process(run(worker, tasks.call, os.getpid))
    worker.submit(tasks.hang_with_a_child)
    children = until(process.children)
    stop_workers([worker], grace_seconds=0.1)
    until(lambda: all(map(has_ended, [process, *children])))


def test_a_worker_ignores_ctrl_c_even_while_it_starts(tasks, capfd):
    before = workers_of(psutil.Process())
    worker = Worker()
    worker.submit(tasks.call, time.sleep, 0.1)
    [process] = set(workers_of(psutil.Process())) - set(before)
    process.send_signal(signal.SIGINT)
    assert worker.result() is None
    stop_workers([worker], grace_seconds=60)
    assert capfd.readouterr().err == ""


def test_a_pool_replaces_a_worker_that_has_died_or_done_its_share(tasks, monkeypatch):
    monkeypatch.setattr(pool, "MAX_TASKS_PER_WORKER", 2)
    requests = dict.fromkeys("abc", (os.getpid,)) | {"crash": (os._exit, 3), "d": (os.getpid,)}
    with pool.Pool(1) as workers:
        results = dict(workers.run(tasks.call, requests))
    assert isinstance(results.pop("crash"), Died)
    assert results["a"] == results["b"]
    assert len(set(results.values())) == 3


def test_a_pool_leaves_the_items_that_fail_in_a_group_to_the_caller():
    items = [str(number) for number in range(100)]
    items[37] = "not a number"
    with pool.Pool(2) as workers:
        assert workers.successes(int, items) == {number: number for number in range(100) if number != 37}
        assert workers.successes(notice, ["a notice must be repeated where the user sees it"]) == {}
        assert workers.successes(os._exit, [3]) == {}
        assert workers.successes(int, ["4"]) == {0: 4}


def test_a_script_needs_no_main_guard_and_workers_import_nothing_from_the_working_folder(tmp_path):
    script = """if True:
        import lightrender, pathlib
        scene = lightrender.build_scene("fill", size="8x8", seconds=1)
        from lightrender.jobs import parallel, render
        render.workers_for = lambda _, jobs: jobs
        pathlib.Path("moderngl.py").write_text("raise SystemExit")
        print(lightrender.render(scene, "a.gif", jobs=2).frames)"""
    command = [sys.executable, Path(write(tmp_path / "script.py", script))]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout == "30\n"
