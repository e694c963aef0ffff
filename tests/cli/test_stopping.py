"""A signal stops the command, wherever it is stuck."""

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

# Only for llvmpipe: on a GPU, an endless draw would freeze the desktop until the driver reset it.
STUCK_IN_GL = ["shader", "forever.frag", "--device", "cpu", "--size", "1080p", "-o", "a.png"]
# Far longer than the 2 s that stopping takes, and far shorter than the minutes that the draw would take.
PATIENCE_SECONDS = 20


@pytest.fixture
def start(tmp_path):
    (tmp_path / "forever.frag").write_text(FOREVER)
    (tmp_path / "a.png").write_text("earlier")
    started = []

    def begin(*arguments, **options):
        """Starts the command, and returns its process once it has been working on its outputs for a while."""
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


def assert_stops_cleanly(process, interrupt, folder):
    children = process.children(recursive=True)
    interrupt()
    assert process.communicate(timeout=PATIENCE_SECONDS) == ("", "interrupted\n")
    assert process.returncode == 130
    until(lambda: all(map(has_ended, children)))
    assert not list(folder.glob(".lightrender-*"))
    assert files_under(folder)["a.png"] == b"earlier"


@pytest.mark.llvmpipe
def test_ctrl_c_on_a_terminal_stops_an_endless_draw(start, tmp_path):
    process = start(*STUCK_IN_GL)
    assert_stops_cleanly(process, lambda: os.killpg(process.pid, signal.SIGINT), tmp_path)


def test_sigterm_stops_the_command_and_its_ffmpeg_even_if_both_are_suspended(start, tmp_path):
    process = start("relay", "--size", "32x18", "--seconds", "3600", "-o", "a.mp4", "-o", "deep/a.gif", "-o", "a.png")
    until(lambda: any("ffmpeg" in child.name() for child in process.children(recursive=True)))
    for child in process.children(recursive=True):
        child.suspend()
    assert_stops_cleanly(process, process.terminate, tmp_path)
    assert not list((tmp_path / "deep").iterdir())


@pytest.mark.llvmpipe
def test_no_draw_outlives_a_killed_command(start):
    process = start(*STUCK_IN_GL)
    children = process.children(recursive=True)
    process.kill()
    until(lambda: all(map(has_ended, children)))


@pytest.mark.llvmpipe
def test_a_crash_is_reported_as_an_ordinary_error(start):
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
