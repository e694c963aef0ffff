"""The command ends when told to, wherever it is stuck."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from batch_support import FOREVER, has_ended, until
from lightrender.cli.stopping import fork_supervisor
from support import COMMAND, files_under

STUCK_IN_GL = ["shader", "forever.frag", "--size", "1080p", "-o", "a.png"]
# Far more than the 2 s that it takes, and far less than the minutes of the draw.
PATIENCE_SECONDS = 20


@pytest.fixture
def start(tmp_path):
    (tmp_path / "forever.frag").write_text(FOREVER)
    (tmp_path / "a.png").write_text("earlier")
    started = []

    def begin(*arguments, **options):
        """Gives the command once it has worked for a while on its outputs."""
        process = psutil.Popen(
            [*COMMAND, *arguments, "--quiet"],
            cwd=tmp_path,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            **options,
        )
        started.append(process)
        until(lambda: list(tmp_path.glob(".lightrender-*")))
        time.sleep(0.5)
        return process

    yield begin
    for process in started:
        with suppress(psutil.NoSuchProcess):
            process.kill()
        process.communicate()


def check_that_it_ends(process, interrupt, folder):
    children = process.children(recursive=True)
    interrupt()
    assert process.communicate(timeout=PATIENCE_SECONDS) == ("", "interrupted\n")
    assert process.returncode == 130
    until(lambda: all(map(has_ended, children)))
    assert not list(folder.glob(".lightrender-*"))
    assert files_under(folder)["a.png"] == b"earlier"


def test_ctrl_c_on_a_terminal_ends_a_draw_that_never_would(start, tmp_path):
    process = start(*STUCK_IN_GL)
    check_that_it_ends(process, lambda: os.killpg(process.pid, signal.SIGINT), tmp_path)


def test_sigterm_ends_it_and_its_ffmpeg_even_if_neither_can_answer(start, tmp_path):
    process = start("relay", "--size", "32x18", "--seconds", "3600", "-o", "a.mp4", "-o", "deep/a.gif", "-o", "a.png")
    until(lambda: any("ffmpeg" in child.name() for child in process.children(recursive=True)))
    for child in process.children(recursive=True):
        child.suspend()
    check_that_it_ends(process, process.terminate, tmp_path)
    assert not list((tmp_path / "deep").iterdir())


def test_no_draw_outlives_a_killed_command(start):
    process = start(*STUCK_IN_GL)
    children = process.children(recursive=True)
    process.kill()
    until(lambda: all(map(has_ended, children)))


def test_a_crash_is_an_error_like_any_other(start):
    process = start(*STUCK_IN_GL, "--json")
    (drawing,) = process.children()
    drawing.kill()
    out, err = process.communicate(timeout=PATIENCE_SECONDS)
    assert process.returncode == 1
    assert "died (Killed, signal 9): the GL driver crashed, or memory ran out" in err
    assert '"ok": false' in out


def test_other_systems_do_not_fork(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.delattr(os, "fork")
    assert fork_supervisor() is None
