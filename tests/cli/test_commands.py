"""The commands as users run them: their outputs, their errors and notices, and the modules that they load."""

import os
import pty
import re
import subprocess
import sys

import pytest
from lightrender import InputError, build_scene
from lightrender.effects import effect_names
from PIL import Image
from support import COMMAND, decode, process

SMALL = ("--size", "64x36", "--seconds", 0.2)


@pytest.mark.slow
def test_the_main_job_writes_a_ten_second_mp4_that_browsers_can_stream(cli, tmp_path):
    ran = cli("fade-motion", "--seconds", 10, "-o", "out.mp4", "--json")
    assert (ran.status, ran.json["frames"], ran.json["size"]) == (0, 300, "1280x720")
    assert ran.json["renderer"] in ran.err

    clip, data = decode(tmp_path / "out.mp4"), (tmp_path / "out.mp4").read_bytes()
    assert clip.frames.shape == (300, 720, 1280, 3)
    assert clip.seconds == pytest.approx(10, abs=1e-4)
    assert clip.stream.startswith("h264")
    assert "yuv420p(tv, bt709/bt709/iec61966-2-1" in clip.stream
    assert data.index(b"moov") < data.index(b"mdat")
    assert len(data) * 8 / 10 <= 8e6
    assert [path.name for path in tmp_path.iterdir()] == ["out.mp4"]


def test_the_default_output_is_an_mp4_in_out(cli, tmp_path):
    assert cli("fade-motion", *SMALL, "--quiet") == (0, "", "")
    assert len(decode(tmp_path / "out/fade-motion.mp4").frames) == 6


@pytest.mark.parametrize(
    "order",
    [
        ("a/p.toml", "--size", "48x32", "--word", "b"),
        ("-oa/p.png", "a/p.toml", "--size", "48x32", "--word", "b"),
        ("--no-ghost", "--size", "48x32", "--word", "b", "a/p.toml"),
    ],
)
def test_flags_override_a_preset_and_its_outputs_are_relative_to_it(cli, tmp_path, order):
    (tmp_path / "a").mkdir()
    (tmp_path / "a/p.toml").write_text(
        'effect = "fade-motion"\nsize = "720p"\noutputs = ["p.png"]\n[params]\nword = "\ue9ab"'
    )
    assert cli("run", *order).status == 0
    assert Image.open(tmp_path / "a/p.png").size == (48, 32)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["fade-moton"], "Did you mean 'fade-motion'?"),
        (["run", "fade-motion/ambre"], "Did you mean 'fade-motion/amber'?"),
        (["run", "gone.toml"], "gone.toml: no such file"),
        (["a.frag"], "lightrender shader a.frag"),
        (["fade-motion", "--secnds", 3], "Did you mean --seconds?"),
        (["fade-motion", "--text", "a"], "Did you mean --word?"),
        (["relay", "--colour", "red"], "Did you mean --colors?"),
        (["raking-light", "logo.svg"], "such as --relief"),
        (["fade-motion", "-o", "a.mp4,a.webm"], "-o a.mp4 -o a.webm"),
        (["fade-motion", "-o", "a.exr"], "Choose from: .mp4"),
        (["fade-motion", "--palette", "lab(50 40)"], "is not a CSS colour"),
        (["fade-motion", "--palette", "amber", "--ground", "white"], "light cannot show on the light ground"),
        (["fade-motion", "--seconds", "nan"], "--seconds: must be a number from 0.001 to 3600 s"),
        (["fade-motion", "--alpha", "inf"], "--alpha: must be a number from 0 to 1"),
        (["fade-motion", "--seconds", 3601], "--seconds"),
        (["fade-motion", "--seconds", 0.01], "less than one frame"),
        (["fade-motion", "--fps", 241], "--fps: must be from 1 to 240"),
        (["fade-motion", "--fps", "1/0"], "--fps"),
        (["fade-motion", "--start", 86401], "--start"),
        (["fade-motion", "--at", -1], "--at"),
        (["fade-motion", "--size", "641x360"], "Use 640x360 or 642x360"),
        (["fade-motion", "--size", "8194x2"], "8192"),
        (["fade-motion", "--size", "32769x2"], "--size: each side must be from 1 to 32768"),
        (["fade-motion", "--word", "a\ue9ab"], "has no '\\ue9ab' (U+E9AB). No installed font"),
        (["fade-motion", "--word", " "], "--word: is empty"),
        (["fade-motion", "--word", ""], "--word: is empty"),
        (["fade-motion", "--word", "\u200b"], "draws nothing"),
        (["fade-motion", "--font", "kept.mp4"], "kept.mp4"),
        (["fade-motion", "--font", sys.executable], "cannot be read as a font"),
        (["fade-motion", "--device", "fast"], "--device"),
        (["fade-motion", "--transparent"], "These can: .webm, .mov"),
        (["fade-motion", "--codec", "vp9"], "fits no output"),
        (["fade-motion", "--crf", 60], "0 to 51"),
        (["fade-motion", "--max-size", 5], "--max-size"),
        (["fade-motion", "--max-size", "5MB", "--seconds", 3600], "limited to 145 s"),
        (["fade-motion", "--sheet", 4], "sheet.png"),
        (["fade-motion", "-o", "a.mp5"], "Did you mean '.mp4'?"),
        (["fade-motion", "-o", "kept.mp4/a.gif"], "cannot write there"),
        (["fade-motion", "-o", "/proc/lightrender/a.gif"], "cannot write there"),
        (["fade-motion", "-o", "n" * 300 + ".gif"], "cannot write there"),
    ],
)
def test_bad_input_is_refused_in_one_line_and_the_earlier_output_is_kept(cli, tmp_path, arguments, message):
    (tmp_path / "kept.mp4").write_text("earlier")
    ran = cli(*arguments, "-o", "kept.mp4", "--json")
    assert ran.status == 2
    assert message in ran.err
    assert len(ran.err.splitlines()) <= 2
    assert ran.json["ok"] is False
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("kept.mp4", "earlier")]


@pytest.mark.parametrize("stem", ["-dash", "pipe:1", "http:a", "100%", "a b'\"$(c)", "видео 动画", "n" * 245])
def test_unusual_output_names_are_used_exactly_as_given(cli, tmp_path, stem):
    names = {stem + suffix for suffix in (".mp4", ".gif", ".PNG")} | {"%03d.webm"}
    assert cli("fade-motion", *SMALL, *(f"--output={name}" for name in names)).status == 0
    assert {path.name for path in tmp_path.iterdir()} == names


def test_an_output_keeps_its_link_and_permissions(cli, tmp_path):
    (tmp_path / "real.png").touch(0o640)
    (tmp_path / "link.png").symlink_to("real.png")
    assert cli("fade-motion", *SMALL, "-o", "link.png").status == 0
    assert (tmp_path / "link.png").is_symlink()
    assert Image.open(tmp_path / "real.png").size == (64, 36)
    assert (tmp_path / "real.png").stat().st_mode & 0o777 == 0o640


def test_debug_shows_the_traceback():
    assert "Traceback" in process("fade-motion", "--fps", 0, "--debug").stderr
    assert "Traceback" not in process("fade-motion", "--fps", 0).stderr


def test_settings_that_have_no_effect_get_a_notice(cli, tmp_path):
    (tmp_path / "t.toml").write_text("[[message]]\nat = 1")
    notices = cli("fade-motion", *SMALL, "--timeline", "t.toml", "--crf", 9, "-o", "a.png", "--json").json["notices"]
    assert notices == [
        "crf applies to none of these outputs",
        "fade-motion does not respond to the timeline's message entries",
    ]


def test_a_scene_without_text_does_not_load_the_type_engine(tmp_path):
    code = (
        "import sys; from lightrender.cli.main import run\n"
        "assert run('shader silk --size 16x16 --seconds 0.1 --quiet -o a.mp4'.split()) == 0\n"
        "sys.exit(str({'uharfbuzz', 'lightrender.media.material'} & set(sys.modules)))"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.stderr.strip() == "set()"


@pytest.mark.parametrize("effect", ["fade-motion", "raking-light", "relay"])
def test_a_light_effect_does_not_load_masked_arrays(tmp_path, effect):
    code = (
        "import sys; from lightrender.cli.main import run\n"
        f"assert run('{effect} --size 16x16 --seconds 0.1 --quiet -o a.mp4'.split()) == 0\n"
        "sys.exit('numpy.ma' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=False).returncode == 0


def test_help_loads_nothing_heavy():
    code = (
        "import sys; from lightrender.cli.main import run; from lightrender.effects import effect_names\n"
        "for arguments in ([], ['run'], *([name] for name in effect_names())): assert run([*arguments, '--help']) == 0\n"
        "sys.exit(str({'numpy', 'moderngl', 'PIL', 'rich', 'distributed'} & set(sys.modules)))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert done.stderr.strip() == "set()"
    assert "--hue-shift" in done.stdout
    assert "--no-ghost" in done.stdout


@pytest.mark.parametrize("command", ["--help", "list"])
def test_help_and_list_are_grouped_fit_80_columns_and_load_nothing_heavy(command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    code = f"import sys; from lightrender.cli.main import run; run([{command!r}]); print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"numpy", "moderngl", "rich", "typer", "pydantic"} & set(done.stderr.split())
    assert max(map(len, done.stdout.splitlines())) <= 80
    under = {block.split()[0]: re.findall(r"^  (\S+)", block, re.MULTILINE) for block in done.stdout.split("\n\n")}
    assert under["Light"] == ["fade-motion", "gradient", "outline", "raking-light", "relay", "waveform"]
    assert sorted(under["Light"] + under["Other"] + under["Plain"] + under["Filters,"]) == effect_names()
    assert "blur" in under["Filters,"]


def test_list_init_schema_and_doctor(cli, tmp_path):
    assert "fade-motion/amber" in cli("list").out
    assert "fade-motion" in cli("list", "--json").json["effects"]
    assert "fade-motion" in cli("schema").json["properties"]["effect"]["anyOf"][0]["enum"]
    for name in ("fade-motion", "fade-motion/amber"):
        (tmp_path / "p.toml").write_text(cli("init", name).out)
        assert cli("run", "p.toml", *SMALL).status == 0
    doctor = cli("doctor", "--json")
    assert doctor.status == 0
    assert {"GL device 0", "ffmpeg", "encoders", "font pixel"} <= {check["name"] for check in doctor.json["checks"]}


def test_the_progress_bar_is_shown_only_on_a_terminal(tmp_path):
    arguments = ["fade-motion", *map(str, SMALL), "-o", tmp_path / "a.mp4"]
    assert "\x1b" not in process(*arguments).stderr
    ours, theirs = pty.openpty()
    subprocess.run([*COMMAND, *arguments], stderr=theirs, env=os.environ | {"TERM": "xterm"}, check=True)
    assert b"100%" in os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize(
    ("arguments", "note"),
    [
        ("relay --at 2 -o a.gif", "where a clip begins, use --start"),
        ("relay --start 2 -o a.png", "the time of a still, use --at"),
        ("relay --trace-size 720p -o a.png", "trace_size applies only to a recorded trace"),
        ("relay --timeline late.toml --seconds 5 -o a.gif", "begins at 12.5 s, after the clip ends. Give --start 12.5"),
        ("relay --timeline late.toml --start 10 --loop -o a.gif", "runs to 17 s, but the loop ends at 15 s"),
        ("relay --timeline late.toml --start 10 -o a.gif", None),
        ("relay --timeline late.toml --start 10 --seconds 3s -o a.gif", None),
        ("fade-motion --palette red,gold,teal, --palette-seconds 2 --loop --seconds 3 -o a.gif", "2 of the 3 palettes"),
        ("fade-motion --loop -o a.gif", None),
        ("run relay/siri --seconds 1 -o a.gif", None),
    ],
)
def test_times_and_palettes_that_no_output_shows_get_a_notice(cli, tmp_path, arguments, note):
    (tmp_path / "late.toml").write_text("message = [{at = 12.5}, {at = 17}]")
    notices = cli(*arguments.split(), "--size", "32x18", "--fps", 2, "--json").json["notices"]
    assert [note in text for text in notices] == [True] * bool(note)


@pytest.mark.parametrize(
    ("key", "meant"),
    [
        *[(key, None) for key in ("shadow", "outline", "border", "speech", "fit")],
        *{"secnods": "seconds", "colour": "color", "fontSize": "font_size", "line-hieght": "line_height"}.items(),
    ],
)
def test_only_a_misspelt_name_gets_a_suggestion(key, meant):
    with pytest.raises(InputError, match="unknown key") as refusal:
        build_scene("text", **{key: 1})
    assert re.findall(r"Did you mean '(.*)'", str(refusal.value)) == ([meant] if meant else [])
