"""A command works even if nobody reads its messages, and its messages never contain control text."""

import json
import os
import pty
import re
import shlex
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from lightrender.errors import as_text
from support import COMMAND

TINY = ("--size", "16x16", "--seconds", "0.1")
HOSTILE = "x\x1b[2J\r\x9b\u202e\n::error::a\n  ::stop-commands::b ##[error]c ##vso[task.d] [bold]e"


def assert_escaped(printed):
    assert "x\\u001b[2J" in printed
    assert not re.search(r"[\x1b\r\x9b\u202e]|^\s*::|##\w*\[", printed, re.MULTILINE)


def shell(line, folder, **options):
    command = ["bash", "-c", f"{shlex.join(COMMAND)} {line}"]
    return subprocess.run(command, cwd=folder, check=False, text=True, **({"stderr": subprocess.PIPE} | options))


@pytest.fixture
def pipe_with_no_reader():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


@pytest.mark.parametrize("redirection", ["2>&1", "<&- >&- 2>&-", ">/dev/full 2>&1"])
def test_a_render_succeeds_when_its_messages_cannot_be_written(tmp_path, pipe_with_no_reader, redirection):
    noted = "relay --size 16x16 --crf 9 --json -o a.png"
    assert shell(f"{noted} {redirection}", tmp_path, stdout=pipe_with_no_reader).returncode == 0
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("batch relay/siri --no-expect --size 16x16 --seconds 0.1 --json", 0),
        ("timing fade-motion --size 16x16 --seconds 0.2 --fps 10", 0),
        ("relay --fps 0 --json", 2),
        ("list", 0),
        ("--help", 0),
    ],
)
def test_closed_streams_do_not_change_any_commands_exit_status(
    cli, monkeypatch, pipe_with_no_reader, arguments, status
):
    with os.fdopen(pipe_with_no_reader, "w", closefd=False) as broken, monkeypatch.context() as patch:
        patch.setattr("sys.stdout", broken)
        patch.setattr("sys.stderr", None)
        assert cli(*arguments.split()).status == status


def test_a_command_that_only_prints_fails_on_a_full_disk(tmp_path):
    done = shell("init relay >/dev/full", tmp_path)
    assert (done.returncode, done.stderr) == (1, "error: standard output: not written: No space left on device\n")


def test_control_text_in_a_key_is_escaped_in_errors_and_preserved_in_json(cli):
    Path("esc.toml").write_text(f'effect = "relay"\n{json.dumps(HOSTILE)} = 1')
    for command in ("run", "timing", "batch"):
        ran = cli(command, "esc.toml", "--json", "--debug")
        assert ran.status == 2
        assert_escaped(ran.err)
        assert_escaped(ran.out)
        assert "x\x1b[2J" in ran.json["error"]


def test_control_text_in_a_file_name_is_escaped_in_summaries_and_junit(cli):
    assert_escaped(cli("relay", *TINY, "-o", f"{HOSTILE}.png").err)
    Path(f"{HOSTILE}.toml").write_text('effect = "relay"\ndevice = 15')
    assert_escaped(cli("batch", ".", *TINY, "--junit", "junit.xml").err)
    assert_escaped(Path("junit.xml").read_text())


def test_control_text_in_a_file_name_is_escaped_in_the_progress_bar_and_in_notices(tmp_path):
    name = "x\x1b]0;title\x07[red]:smile:"
    (tmp_path / f"{name}1.png").touch()  # looks like a frame left from a longer render, which causes a notice
    arguments = ["--size", "16x16", "--seconds", "1", "--fps", "1", "--max-size", "9kB"]
    ours, theirs = pty.openpty()
    command = [*COMMAND, "relay", *arguments, "-o", f"{name}.gif", "-o", f"{name}%d.png"]
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "400"}
    shown = b""
    with subprocess.Popen(command, cwd=tmp_path, stderr=theirs, env=environment), suppress(OSError):
        os.close(theirs)
        while True:
            shown += os.read(ours, 1 << 16)
    os.close(ours)
    escaped = rb"x\u001b]0;title\u0007[red]:smile:"
    assert b"fitting " + escaped in shown
    assert escaped + b"1.png and any later frames" in shown
    assert b"\x1b]" not in shown


def test_ordinary_text_is_left_alone():
    ordinary = "a::b #fff ## [x] \u0645\u06cc\u200c\u062e\u0648 \U0001f469\u200d\U0001f4bb\n\tC:\\new"
    assert as_text(ordinary) == ordinary


def test_init_saves_a_preset_but_never_over_a_file(cli):
    assert cli("init", "relay", "-o", "new/mine.toml").status == 0
    assert Path("new/mine.toml").read_text(encoding="utf-8") == cli("init", "relay").out
    Path("new/mine.toml").write_text("my work")
    Path("link.toml").symlink_to("nowhere")
    for name, message in {"new/mine.toml": "already exists", "link.toml": "already exists", "a.json": ".toml"}.items():
        ran = cli("init", "relay", "-o", name)
        assert (ran.status, message in ran.err) == (2, True)
    assert [path.read_text() for path in Path("new").iterdir()] == ["my work"]
