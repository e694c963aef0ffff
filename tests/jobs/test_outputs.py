"""Outputs that would destroy a file are refused before anything is drawn."""

import shutil
from pathlib import Path

import pytest
from batch_support import TINT, preset, write
from lightrender import Renderer
from lightrender.media.text import font_file
from PIL import Image
from support import files_under

TINY = "--size 16x16 --seconds 0.1"
LATE_TRACE = "t_ms,x,y\n60000,0.2,0.2\n61000,0.8,0.8\n"


@pytest.fixture
def refused(cli, monkeypatch):
    """Runs a command that must be refused without drawing or changing a file, and returns its error message."""

    def run(command):
        before = files_under(".")
        monkeypatch.setattr(Renderer, "__init__", lambda *_, **__: pytest.fail("it began to draw"))
        ran = cli(*command.split())
        assert (ran.status, files_under(".")) == (2, before), ran.err
        return ran.err

    return run


@pytest.mark.parametrize("linked", [False, True], ids=["itself", "by a link"])
@pytest.mark.parametrize("kind", ["image", "font", "timeline", "preset", "include"])
def test_a_sequence_cannot_overwrite_any_input(refused, kind, linked):
    Path("fr").mkdir()
    name = "source.png" if linked else "fr/0001.png"
    if kind == "image":
        Image.new("RGB", (4, 4)).save(name)
        command = f"particles --image {name}"
    elif kind == "font":
        command = f"fade-motion --font {shutil.copy(font_file('sans'), name)}"
    elif kind == "timeline":
        command = "fade-motion --timeline " + str(write(name, "[[tap]]\nat = 0\n"))
    elif kind == "preset":
        command = f"run {preset(name)}"
    else:
        write(name, TINT)
        write("a.frag", f'#include "{name}"\nvoid mainImage(out vec4 o, in vec2 p) {{ o = tint(p); }}')
        command = "shader a.frag"
    if linked:
        Path("fr/0001.png").symlink_to("../source.png")
    assert "fr/0001.png: is an input" in refused(f"{command} {TINY} -o fr/%04d.png")


def test_a_sequence_may_share_a_folder_with_an_input_that_no_frame_overwrites(cli):
    for name in ("0003.png", "1.png"):
        write(name, "[[tap]]\nat = 0\n")
        assert cli("fade-motion", *TINY.split(), "--timeline", name, "-o", "%04d.png").status == 0


def test_a_plot_cannot_overwrite_the_clip(refused):
    write("a.gif", "a clip")
    Path("plot.png").symlink_to("a.gif")
    assert "plot.png: is an input" in refused("timing a.gif --plot plot.png")


@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        ("-o sq/%04d.png", "sq/0002.png: is a folder"),
        ("-o keep.mp4/%d.png", "a file is in the way"),
        ("-o a.png -o a.png/b.png", "a.png: cannot be both"),
        ("-o f/%d.png -o f/1.png", "f/1.png: would be overwritten by a frame of f/%d.png"),
        ("-o f/%d.png -o f/%01d.png", "would be overwritten by a frame"),
        ("-o loop.png", "loop.png: cannot write there"),
    ],
)
def test_outputs_that_are_blocked_or_overlap_are_refused(refused, outputs, message):
    write("keep.mp4", "earlier")
    Path("sq/0002.png").mkdir(parents=True)
    Path("loop.png").symlink_to("loop.png")
    assert message in refused(f"fade-motion {TINY} -o keep.mp4 {outputs}")


@pytest.mark.parametrize(
    "command",
    [
        *("run output.toml", "batch output.toml", "run input.toml", "run {}/a.toml", "run a.toml -o {}/a.png"),
        *("run a.toml --timeline {}/a.toml", "run a.toml --font {}/a.ttf", "run a.toml --root {}", "shader {}/a.frag"),
        *("timing {}/a.mp4", "timing a.toml --plot {}/a.png", "batch {}/a", "batch a.toml --out {}"),
        *("batch a.toml --compare {}/old", "batch a.toml --junit {}/a.xml"),
    ],
)
def test_the_home_folder_of_an_unknown_user_is_refused(refused, command):
    preset("a.toml")
    preset("output.toml", outputs=["~nobodyhere/a.png"])
    preset("input.toml", timeline="~nobodyhere/a.toml")
    assert "no home folder is known for ~nobodyhere" in refused(command.format("~nobodyhere"))


def test_a_tilde_is_the_home_folder_or_the_start_of_a_name(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    preset("home/a.toml")
    assert cli("run", "~/a.toml", "-o", "~/a.png", "-o", "~draft.png").status == 0
    assert set(files_under(".")) == {"home/a.toml", "home/a.png", "~draft.png"}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--at 20 -o a.png", "the timeline begins at 60 s, after the still at 20 s. Give --at 60 or later"),
        ("-o a.png", "the timeline begins at 60 s, after the still at "),
        ("--sheet 2 -o a.png", "the timeline begins at 60 s, after the clip ends. Give --start 60"),
        ("--at 60.5 -o a.png", None),
        ("--start 60 --at 0 -o a.png -o a.gif", None),
    ],
)
def test_a_still_that_comes_before_the_trace_begins_gets_a_notice(cli, flags, message):
    write("late.csv", LATE_TRACE)
    notices = cli("fade-motion", *f"{TINY} --timeline late.csv --json {flags}".split()).json["notices"]
    assert [text.startswith(message) for text in notices] == ([True] if message else [])
