import json
import pickle
import re
import tomllib
from fractions import Fraction

import pytest
from lightrender import InputError, build_scene, load_scene
from lightrender.effects import effect_names, params_class
from lightrender.jobs.catalog import starter_preset
from lightrender.scene.color import Color
from lightrender.scene.describe import describe
from lightrender.scene.presets import builtin_presets
from lightrender.scene.scene import Scene
from support import schema_validator

PRESET = 'effect = "fade-motion"\nseconds = 2\n\n[params]\nword = "café"\n'


@pytest.mark.parametrize(
    ("fps", "seconds", "rate", "frames"),
    [(30, 10, 30, 300), ("29.97", 10, "30000/1001", 300), (23.976, 1001, "24000/1001", 24000), (12.5, 0.08, "25/2", 1)],
)
def test_the_clock_is_exact(fps, seconds, rate, frames):
    clock = build_scene("fade-motion", fps=fps, seconds=seconds).clock
    assert (clock.fps, clock.frames) == (Fraction(rate), frames)


def test_a_moment_is_the_same_float_at_every_rate():
    clocks = {fps: build_scene("fade-motion", fps=fps, start=0.1, speed=0.7).clock for fps in (24, 30, 60)}
    assert {clock.time_of(fps * 3 // 2) for fps, clock in clocks.items()} == {1.15}


@pytest.mark.parametrize(
    ("settings", "size"),
    [
        ({"size": "story"}, (1080, 1920)),
        ({"size": "4K"}, (3840, 2160)),
        ({"size": "640 X 360"}, (640, 360)),
        ({"size": [3, 5]}, (3, 5)),
        ({"size": "A2"}, (4961, 7016)),
        ({"size": "a4-landscape", "dpi": "150"}, (1754, 1240)),
    ],
)
def test_sizes(settings, size):
    assert build_scene("fade-motion", **settings).size == size


@pytest.mark.parametrize(
    ("given", "count"), [("5MB", 5_000_000), ("1.5 mb", 1_500_000), ("500kB", 500_000), (2048, 2048)]
)
def test_file_sizes(given, count):
    assert build_scene("fade-motion", max_size=given).max_size == count


@pytest.mark.parametrize(
    ("css", "shown"),
    [
        ("tomato", "#ff6347"),
        ("#0006", "#00000066"),
        ("ff5500", "#ff5500"),
        ("rgb(0 0 0 / 0.2)", "#00000033"),
        ("hsl(120, 100%, 25%)", "#008000"),
        ("oklch(0.62796 0.25768 29.234)", "#ff0000"),
    ],
)
def test_css_colours(css, shown):
    assert Color.parse(css).hex == shown


@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_preset_reads_the_same_however_it_was_saved(tmp_path, save):
    (tmp_path / "a.toml").write_bytes(save(PRESET).encode())
    (tmp_path / "a.json").write_bytes(save(json.dumps(tomllib.loads(PRESET), indent=1, ensure_ascii=False)).encode())
    for name in ("a.toml", "a.json"):
        assert load_scene(tmp_path / name).replace(preset_file=None) == build_scene(
            "fade-motion", seconds=2, word="café"
        )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("secnds = 2", "a.toml: secnds: unknown key. Did you mean 'seconds'?"),
        ("[params]\nechos = 2", "a.toml: params.echos: unknown key. Did you mean 'echoes'?"),
        ('word = "a"', "a.toml: word: is a parameter of the effect. Move it under [params]"),
        ("[params]\nfps = 2", "a.toml: params.fps: is an option"),
        ("seconds = nan", "a.toml: seconds: must be a number from 0.001 to 3600 s, not nan"),
        ("seconds = true", "seconds: must be a number"),
        ("[params]\nechoes = 2.5", "params.echoes: must be a valid integer, not 2.5"),
        ("version = 2", "a.toml: version: must be 1, not 2"),
        ('quality = "bset"', "Did you mean 'best'?"),
        ("[[pointer]]\nat = 1\nx = 640\ny = 0", "a.toml: pointer entry 1, x: 640 looks like pixels"),
        ("[pointer]\nat = 1", "[[double brackets]]"),
        ('[[keyframe]]\nat = 1\nparams = { word = "b" }', "keyframe entry 1, params.word: cannot change over time"),
        ("[matrix]\nword = ['a']", "Render it with `lightrender batch`"),
        ("seconds = ", "a.toml: is not valid TOML"),
        ('[params]\nfont = "gone.ttf"', "params.font: no such file"),
    ],
)
def test_a_bad_preset_is_named_with_its_file_and_key(tmp_path, text, message):
    (tmp_path / "a.toml").write_text(f'effect = "fade-motion"\n{text}')
    with pytest.raises(InputError, match=re.escape(message)):
        load_scene(tmp_path / "a.toml")


def test_files_that_cannot_be_presets(tmp_path):
    (tmp_path / "ansi.toml").write_text(PRESET + "# é", encoding="cp1252")
    (tmp_path / "twice.json").write_text('{"effect": "fade-motion", "fps": 1, "fps": 2}')
    with (tmp_path / "huge.toml").open("wb") as huge:
        huge.truncate(50_000_001)
    for name, message in {"ansi.toml": "Save it as UTF-8", "twice.json": "given twice", "huge.toml": "50 MB"}.items():
        with pytest.raises(InputError, match=message):
            load_scene(tmp_path / name)


def test_paths_count_from_the_preset_and_flags_from_the_working_folder(tmp_path, monkeypatch):
    (tmp_path / "sub").mkdir()
    for name in ("f.ttf", "sub/f.ttf"):
        (tmp_path / name).touch()
    (tmp_path / "sub/a.toml").write_text(PRESET + 'font = "f.ttf"')
    monkeypatch.chdir(tmp_path)
    assert load_scene("sub/a.toml").params.font == tmp_path / "sub/f.ttf"
    assert load_scene("sub/a.toml", font="f.ttf").params.font == tmp_path / "f.ttf"


@pytest.mark.parametrize("name", builtin_presets())
def test_built_in_presets_fit_the_schema_and_survive_copying(name):
    schema_validator().validate(tomllib.loads(starter_preset(name)))
    scene = load_scene(name)
    assert pickle.loads(pickle.dumps(scene)) == scene == scene.replace(seed=scene.seed)


def test_the_schema_refuses_what_we_do():
    for params in ({"echos": 1}, {"echoes": 0}):
        assert not schema_validator().is_valid({"effect": "fade-motion", "params": params})


def test_a_starter_preset_with_every_default_uncommented_is_the_default_scene(tmp_path):
    text = starter_preset("fade-motion").partition("# [[pointer]]")[0]
    (tmp_path / "a.toml").write_text(re.sub(r"^# (\w+ = (?!\.\.\.))", r"\1", text, flags=re.MULTILINE))
    assert dict(load_scene(tmp_path / "a.toml").replace(preset_file=None, outputs=())) == dict(
        build_scene("fade-motion")
    )


@pytest.mark.parametrize("effect", effect_names())
def test_parameters_are_documented_and_clash_with_no_option(effect):
    for field in describe(params_class(effect)):
        assert field.help, field.name
        assert field.name not in {*Scene.model_fields, "output", "preset", "quiet", "json", "debug", "help"}


@pytest.mark.parametrize("name", builtin_presets())
def test_a_copy_of_a_built_in_preset_opens_anywhere(tmp_path, name):
    (tmp_path / "a.toml").write_text(starter_preset(name), encoding="utf-8")
    assert load_scene(tmp_path / "a.toml").params == load_scene(name).params


def test_a_json_preset_may_name_its_schema(tmp_path):
    table = {"$schema": "preset.schema.json", "effect": "relay"}
    schema_validator().validate(table)
    (tmp_path / "a.json").write_text(json.dumps(table))
    assert load_scene(tmp_path / "a.json").effect == "relay"


def test_keywords_change_only_what_they_name():
    assert load_scene("fade-motion/brand", params={"angle": 3}) == load_scene("fade-motion/brand").replace(angle=3)
    assert build_scene("relay", size="a4").replace(dpi=150).size == (1240, 1754)
    assert build_scene("relay", dpi=300).replace(dpi=150).size == (1280, 720)
    with pytest.raises(InputError, match="effect: cannot be overridden"):
        load_scene("relay/siri", effect="fade-motion")


@pytest.mark.parametrize(("typed", "meant"), [("secnds", "seconds"), ("wrod", "word")])
def test_the_nearest_name_may_be_an_option_or_a_parameter(typed, meant):
    for make in (build_scene("fade-motion").replace, lambda **settings: build_scene("fade-motion", **settings)):
        with pytest.raises(InputError, match=f"{typed}: unknown key. Did you mean '{meant}'"):
            make(**{typed: 1})
