"""Whatever stops a render, the earlier output survives, and no ffmpeg or temporary file is left."""

import os
import signal
import subprocess
import time
from contextlib import suppress

import psutil
import pytest
from batch_support import has_ended
from support import COMMAND, process


@pytest.fixture
def kept(tmp_path):
    folder = tmp_path / "out"
    folder.mkdir()
    earlier = {name: f"earlier {name}" for name in ("a.mp4", "a.gif", "a.png")}
    for name, text in earlier.items():
        (folder / name).write_text(text)
    yield folder
    assert {path.name: path.read_text() for path in folder.iterdir()} == earlier


def start_long_render(folder):
    outputs = [f"--output={folder / name}" for name in ("a.mp4", "a.gif", "%d.png")]
    child = psutil.Popen(
        [*COMMAND, "fade-motion", "--size", "320x180", "--seconds", "600", *outputs],
        stderr=subprocess.PIPE,
        text=True,
    )
    while not list(folder.glob(".*/3.png")):
        assert child.poll() is None
        time.sleep(0.05)
    (ffmpeg,) = [one for one in child.children(recursive=True) if "ffmpeg" in one.name()]
    return child, ffmpeg


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_the_render_and_its_ffmpeg(kept, number):
    child, ffmpeg = start_long_render(kept)
    child.send_signal(number)
    assert child.communicate(timeout=60)[1].endswith("interrupted\n")
    assert child.returncode == 130
    assert has_ended(ffmpeg)


def test_a_killed_ffmpeg_fails_the_render(kept):
    child, ffmpeg = start_long_render(kept)
    ffmpeg.kill()
    assert "a.mp4: not written: ffmpeg was killed by signal 9" in child.communicate(timeout=60)[1]
    assert child.returncode == 1


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("cat >/dev/null; echo muxer broke >&2; exit 3", "failed with status 3. muxer broke"),
        ("yes chatter | head -n 100000 >&2; exit 1", "failed with status 1"),
        ("exit 0", "stopped reading"),
        (None, "cannot start ffmpeg"),
    ],
)
def test_a_broken_or_missing_ffmpeg_is_reported(kept, tmp_path, cli, monkeypatch, script, message):
    if script:
        (tmp_path / "ffmpeg").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "ffmpeg").chmod(0o755)
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", str(tmp_path / "ffmpeg"))
    ran = cli("fade-motion", "--size", "320x180", "--seconds", 1, "-o", kept / "a.gif", "-o", kept / "a.mp4")
    assert ran.status == 1
    assert message in ran.err


def test_after_a_kill_the_next_render_clears_the_scratch_folders(kept, cli):
    child, ffmpeg = start_long_render(kept)
    child.kill()
    child.communicate()
    with suppress(psutil.NoSuchProcess):
        ffmpeg.kill()
    assert list(kept.glob(".lightrender-*"))
    assert cli("fade-motion", "--size", "16x16", "-o", kept / "b.png").status == 0
    (kept / "b.png").unlink()


@pytest.mark.parametrize("missing", ["GLCONTEXT_LINUX_LIBEGL", "__EGL_VENDOR_LIBRARY_FILENAMES"])
def test_missing_gl_libraries_are_reported_with_the_package_to_install(kept, missing):
    environment = os.environ | {missing: "/nonexistent"}
    done = process("fade-motion", "-o", kept / "a.mp4", env=environment)
    doctor = process("doctor", env=environment)
    assert (done.returncode, doctor.returncode) == (1, 1)
    assert "apt-get install libegl1" in done.stderr
    assert "apt-get install libegl1" in doctor.stdout


def test_an_unknown_device_is_reported(kept, cli):
    ran = cli("fade-motion", "--device", 15, "-o", kept / "a.png")
    assert ran.status == 1
    assert "no such device. Found 0:" in ran.err


def test_a_size_budget_that_cannot_be_met_is_reported(kept, cli):
    ran = cli("fade-motion", "--size", "160x90", "--seconds", 2, "--max-size", "2kB", "-o", kept / "a.gif")
    assert ran.status == 1
    assert "cannot fit in 2.0 kB. The smallest reached was" in ran.err
