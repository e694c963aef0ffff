"""Whenever the disk fills up, the exit status is 1, the message names the file, and the earlier file survives."""

import resource
from contextlib import contextmanager
from pathlib import Path

import pytest
from batch_support import preset, write
from clips import ffmpeg
from support import files_under

NOISE = "void mainImage(out vec4 o, in vec2 p) { o = vec4(fract(p.xyx * p.yxx * vec3(.37, .61, .13) + iTime), 1); }"
SCENE = ["shader", "noise.frag", "--size", "64x48", "--seconds", 0.1, "--quiet"]


@contextmanager
def disk_space(size):
    """Limits the size of files, in child processes too.

    As on a full disk, one write is cut short and the next one fails.
    """
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def fill_at_each_point(cli, command, name):
    """Runs the command with a disk that fills at the first write, in the middle, and at the last byte of the largest file."""
    write("noise.frag", NOISE)
    assert cli(*command).status == 0
    size = max(map(len, files_under("out").values()))
    for path in Path("out").iterdir():
        path.write_text("earlier")
    earlier = files_under("out")
    for room in (1, size // 2, size - 1):
        with disk_space(room):
            ran = cli(*command)
        assert (ran.status, ran.err) == (1, f"error: out/{name}: not written: File too large\n"), room
        assert files_under("out") == earlier


@pytest.mark.parametrize(
    "output",
    [
        *("a.mp4", "a.webm", "a.mov", "a.mov --codec h265", "a.gif", "a.webp", "a.apng", "a.gif --max-size 1MB"),
        *("a.png", "a.png --bits 16", "a.jpg", "%d.png", "%d.jpg", "a.html --dots 8"),
        *("a.tiff", "a.tiff --bits 16", "a.pdf"),
    ],
)
def test_a_full_disk_fails_a_render_in_every_format(cli, output):
    name, *flags = output.split()
    fill_at_each_point(cli, [*SCENE, "-o", f"out/{name}", *flags], name)


@pytest.mark.parametrize("room", [1, 20_000, 1_000_000])
def test_a_render_with_sound(cli, room):
    ffmpeg("-f lavfi -i sine=d=1", Path("a.mp3"))
    with disk_space(room):
        ran = cli("fill", "--size", "16x16", "--seconds", 3, "--sound", "a.mp3", "--quiet", "-o", "a.mp4")
    assert (ran.status, ran.err) == (1, "error: a.mp4: not written: File too large\n")


def test_a_full_disk_fails_a_timing_plot(cli):
    write("noise.frag", NOISE)
    cli(*SCENE, "-o", "a.gif")
    fill_at_each_point(cli, ["timing", "a.gif", "--plot", "out/a.jpg", "--quiet"], "a.jpg")


def test_a_full_disk_is_noticed_even_if_ffmpeg_exits_with_0(cli, monkeypatch):
    """ffmpeg 5.1 behaves like this."""
    script = "cat >/dev/null; echo 'Error writing trailer of file:/a.mp4: No space left on device' >&2"
    write("ffmpeg", f"#!/bin/sh\n{script}\n").chmod(0o755)
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", str(Path("ffmpeg").absolute()))
    write("noise.frag", NOISE)
    ran = cli(*SCENE, "-o", "a.mp4")
    assert (ran.status, ran.err) == (1, "error: a.mp4: not written: No space left on device\n")


def test_a_full_disk_fails_a_batch_at_each_of_its_files(cli):
    write("noise.frag", NOISE)
    preset("a.toml", effect="shader", size="2x2", params={"source": "noise.frag"}, outputs=["a.png"])
    command = ["batch", "a.toml", "--out", "out", "--quiet"]
    assert cli(*command).status == 0
    earlier = files_under("out")
    [record] = [name for name in earlier if "records" in name]

    # Each file is larger than the one before. The files that contain a duration vary by a few bytes.
    for name, short_by in [("a.png", 1), (record, 20)]:
        with disk_space(len(earlier[name]) - short_by):
            ran = cli(*command, "--dpi", 72)  # a different dpi makes the job draw again
        assert ran.status == 1
        assert f"{name}: not written: File too large" in ran.err
        assert files_under("out") == earlier

    assert cli(*command).status == 0  # the reports now list the job as skipped, as they will in the next runs
    earlier = files_under("out")
    for name, short_by in [("manifest.json", 20), ("index.html", 1)]:
        with disk_space(len(earlier[name]) - short_by):
            ran = cli(*command)
        assert (ran.status, ran.err) == (1, f"error: out/{name}: not written: File too large\n")
        assert files_under("out") == earlier
