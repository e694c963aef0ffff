"""Times, angles and sizes as people type them."""

import pytest
from lightrender import InputError, build_scene, load_scene
from support import schema_validator

TIMES = {
    0.5: ["500ms", "500 MS", ".5s", "0,5", "0,500 s", "0:00.5"],
    90: ["1:30", "01:30", "0:01:30.0", "1m30s", "1 min 30 sec", "1.5min", " 90\N{NO-BREAK SPACE}seconds", "9e1"],
    3723.25: ["1:02:03.25", "1h2m3s250ms", "62:03,25"],
}
ANGLES = ["-90deg", "-90\N{DEGREE SIGN}", "\N{MINUS SIGN}90 degrees", "-0.25turn", "-100grad", "-1.5707963267949rad"]
SIZES = ["1920X1080", "1920 x 1080 px", "1920px \N{MULTIPLICATION SIGN} 1080px", "1920*1080", "1920,1080", "Full HD"]


@pytest.mark.parametrize(("typed", "seconds"), [(typed, key) for key, forms in TIMES.items() for typed in forms])
def test_times_are_parsed(typed, seconds):
    assert build_scene("relay", start=typed).start == seconds


@pytest.mark.parametrize("typed", ANGLES)
def test_angles_are_parsed(typed):
    assert build_scene("fade-motion", angle=typed).params.angle == pytest.approx(-90)


@pytest.mark.parametrize("typed", SIZES)
def test_sizes_are_parsed(typed):
    assert build_scene("relay", size=typed).size == (1920, 1080)


def test_other_units():
    scene = build_scene("fade-motion", fps="29,97 fps", max_size="1,5 MB", size="A4 landscape", alpha="25%")
    assert (str(scene.fps), scene.max_size, scene.size) == ("30000/1001", 1_500_000, (3508, 2480))
    assert scene.params.alpha == 0.25
    assert build_scene("ray-trace", spin="10rpm").params.spin == 60


@pytest.mark.parametrize(
    "setting",
    [
        {"start": "1,500"},  # a second and a half, or 25 minutes
        {"start": "1:75"},
        {"start": "1:75:00"},
        {"start": "1:5"},
        {"start": "1m30"},
        {"start": "5px"},
        {"start": "25h"},
        {"start": "1e999999999s"},
        {"angle": "5s"},
        {"crf": "50%"},
        {"size": "16:9"},
    ],
)
def test_an_ambiguous_value_is_refused_and_quoted(setting):
    ((name, typed),) = setting.items()
    with pytest.raises(InputError, match=f"^{name}: .*'{typed}'"):
        build_scene("fade-motion", **setting)


def test_flags_presets_and_timelines_parse_units_alike(cli, tmp_path):
    ran = cli("relay", "--seconds", "500ms", "--start", "1:30", "--size", "16x16", "--fps", 4, "-o", "a.gif", "--json")
    assert ran.json["frames"] == 2
    (tmp_path / "t.toml").write_text('keyframe = [{ at = 00:01:30.5, ease = "easeInOut", params.angle = "0.5turn" }]')
    (tmp_path / "p.toml").write_text(
        'effect = "fade-motion"\ntimeline = "t.toml"\nexpect = [{ peak_at = ["250ms", "1s"] }]'
    )
    scene = load_scene("p.toml")
    assert [(key.at, key.ease, key.params) for key in scene.keyframe] == [(90.5, "ease-in-out", {"angle": 180})]
    assert scene.expect[0].peak_at == (0.25, 1)


def test_the_json_schema_accepts_units_and_still_checks_ranges():
    editor = schema_validator()
    assert editor.is_valid({"effect": "relay", "seconds": "500ms", "at": "1:30"})
    assert not editor.is_valid({"effect": "relay", "seconds": -1})
    assert not editor.is_valid({"effect": "relay", "seconds": "long"})
