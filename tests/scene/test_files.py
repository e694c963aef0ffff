"""Text files that would take unbounded time or memory are refused, while long valid ones load."""

import json
import os
from pathlib import Path

import pytest
from lightrender import InputError, build_scene
from lightrender.scene import csv_table, files
from lightrender.scene.files import read_table
from support import process

HEAD = 'effect = "relay"\n'
RUNAWAYS = {
    "dotted.toml": (lambda: HEAD + "a." * 20_000 + "a = 1", "64 levels"),
    "quoted.toml": (lambda: HEAD + "'a' . " * 20_000 + "a = 1", "64 levels"),
    "header.toml": (lambda: HEAD + "[" + "a." * 20_000 + "a]", "64 levels"),
    "inline.toml": (lambda: HEAD + "x = { " + "a." * 20_000 + "a = 1 }", "64 levels"),
    "brackets.toml": (lambda: HEAD + "x = " + "[" * 100_000, "64 levels"),
    "brackets.json": (lambda: '{"x": ' + "[" * 65 + "]" * 65 + "}", "64 levels"),
    "paths.toml": (lambda: HEAD + "".join(f"t{n}{'.a' * 60} = 1\n" for n in range(20_000)), r"\d+ MB of memory"),
    "entries.json": (lambda: '{"tap": [' + "{}," * 10_000_000 + "{}]}", r"\d+ MB of memory"),
    "entries.toml": (lambda: HEAD + "[[tap]]\n" * 1_500_000, "3,000,000 characters"),
    "hex.toml": (lambda: HEAD + "seed = 0x" + "f" * 5000, "200 digits"),
    "number.json": (lambda: '{"seed": ' + "9" * 4000 + "}", "200 digits"),
    "string.json": (lambda: json.dumps({"size": "a" * 5_000_000}), "4,000,000 characters"),
    "after a timeline.toml": (lambda: HEAD + "[[tap]]\nat = 1\n" * 1000 + "a." * 20_000 + "a = 1", "64 levels"),
    "beside a timeline.json": (lambda: '{"tap": [{"at": 1}], "x": [' + "0," * 2_000_000 + "0]}", "1,000,000 values"),
    "lines.csv": (lambda: "t,x,y\n" + "\n" * 3_000_000, "2,000,000 lines"),
    "columns.csv": (lambda: "t,x,y" + "," * 1_000_000, "100,000 characters"),
}


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_file_that_would_exhaust_the_parser_is_refused_with_its_limit(tmp_path, name):
    text, limit = RUNAWAYS[name]
    (tmp_path / name).write_text(text())
    with pytest.raises(InputError, match=f"{name}: .* the limit of {limit}"):
        build_scene("relay", timeline=tmp_path / name)


def test_brackets_and_rows_of_dots_in_strings_and_comments_are_not_taken_for_nesting(tmp_path):
    odd = "." * 100 + ". " * 100 + "[" * 100 + "One more sentence. " * 100
    (tmp_path / "a.toml").write_text(f"# {odd}\na = '{odd}'")
    assert read_table(tmp_path / "a.toml") == {"a": odd}


KEYS = [{"at": n / 8, "params": {"tint": f"#{n:06x}", "glow_width": 1 + n / 1000}} for n in range(200)]
LONG_TIMELINES = {
    "indented.json": json.dumps({"keyframe": KEYS}, indent=2),
    "tight.json": json.dumps({"keyframe": KEYS}, separators=(",", ":")),
    "headers.toml": "".join(
        f"[[keyframe]]\nat = {one['at']}\nparams.tint = '{one['params']['tint']}'\n" for one in KEYS
    ),
    "inline.toml": "tap = [" + ",".join(f"{{at={one['at']}}}" for one in KEYS) + "]",
}


@pytest.mark.parametrize("name", LONG_TIMELINES)
def test_a_timeline_is_limited_only_by_its_file_size(tmp_path, monkeypatch, name):
    for limit in ("MAX_VALUES", "MAX_TOML_CHARACTERS", "MAX_CHARACTERS_IN_PROCESS"):
        monkeypatch.setattr(files, limit, 10)
    (tmp_path / name).write_text(LONG_TIMELINES[name])
    assert [entry["at"] for entries in read_table(tmp_path / name).values() for entry in entries][-1] == 199 / 8


@pytest.mark.parametrize("ending", ["\n", "\r\r\n"])
def test_a_trace_is_limited_only_by_its_file_size(tmp_path, monkeypatch, ending):
    monkeypatch.setattr(csv_table, "MAX_SKIPPED_LINES", 10)
    (tmp_path / "a.csv").write_bytes(ending.join(["t_ms,x,y", *(f"{n},0.5,0.5" for n in range(100))]).encode())
    assert len(build_scene("relay", timeline=tmp_path / "a.csv").pointer) == 100


@pytest.mark.parametrize(
    "command",
    ["run {}.toml", "batch {}.toml", "relay --timeline {}.csv", "shader {}.frag", "ray-trace --scene {}.json"],
)
@pytest.mark.parametrize("make", [os.mkfifo, lambda name: Path(name).symlink_to("/dev/zero")], ids=["pipe", "device"])
def test_a_pipe_or_a_device_is_refused_without_being_read(cli, command, make):
    arguments = command.format("endless").split()
    make(arguments[-1])
    ran = cli(*arguments)
    assert ran.status == 2
    assert "a pipe or a device" in ran.err


def test_a_file_given_as_standard_input_is_read(tmp_path):
    (tmp_path / "p.toml").write_text(HEAD)
    with (tmp_path / "p.toml").open() as preset:
        assert process("run", "/dev/stdin", "--size", "16x16", "-o", tmp_path / "a.png", stdin=preset).returncode == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_preset_that_powershell_or_notepad_wrote_is_read(tmp_path, encoding):
    text = f'\ufeff{HEAD}params.word = "Été"\n'.replace("\n", "\r\n")
    (tmp_path / "mine.toml").write_bytes(text.encode(encoding))
    assert read_table(tmp_path / "mine.toml") == {"effect": "relay", "params": {"word": "Été"}}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.toml", 'effect =\N{NO-BREAK SPACE}"relay"', r"""line 1, column 9): 'effect =\xa0"relay"'"""),
        ("a.toml", f"```toml\n{HEAD}```", "'```toml'"),
        ("a.json", '{\n  // mine\n  "effect": "relay"}', "'  // mine'"),
        ("a.toml", "", "effect: is missing. Choose from: "),
        ("a.toml", 'efect = "relay"', "a.toml: efect: unknown key. Did you mean 'effect'?"),
        ("a.toml", '[[shots]]\neffect = "relay"', "a.toml: shots: unknown key. Did you mean 'shot'?"),
        ("a.json", '{"effect": "relay", "quality": null}', "must be 'draft', 'standard' or 'best', not None"),
        ("a.toml", f"{HEAD}'{'k' * 100_000}' = 1", "kkk: unknown key"),
    ],
    ids=["no-break space", "fence", "comment", "empty", "efect", "shots", "null", "long key"],
)
def test_an_error_shows_its_cause_in_one_short_line(cli, name, text, message):
    Path(name).write_text(text, encoding="utf-8")
    ran = cli("run", name)
    assert message in ran.err
    assert len(ran.err) < 5000


@pytest.mark.parametrize(
    ("effect", "name", "limit"), [("fade-motion", "palette", 1000), ("relay", "colors", 16), ("relay", "ground", 1000)]
)
def test_a_long_list_of_colours_is_refused_before_it_is_read(effect, name, limit):
    with pytest.raises(InputError, match=f"the limit.* is {limit}$|needs from . to {limit} "):
        build_scene(effect, **{name: "no colour," * 10_000})
