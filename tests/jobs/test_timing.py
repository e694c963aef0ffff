"""`lightrender timing` measures known answers correctly, and fails scenes that depend on the frame rate."""

import json
import math

import numpy as np
import pytest
from lightrender import build_scene, load_scene, render
from lightrender.effects.kit.effect import Effect
from lightrender.jobs.timing import check_clip_timing, check_timing
from lightrender.jobs.timing.curve import ProbeCurve
from lightrender.jobs.timing.plot import LINES
from lightrender.media.ffmpeg import run_ffmpeg
from PIL import Image, ImageColor

RATES = (12, 24, 30, 60, 120)
ONLY_TRAIL = {"line": 0, "glow": 0, "wobble": 0, "smoke": 0, "shimmer": 0}
PRESET = """effect = "relay"
size = "160x90"
seconds = 2
message = [{at = 0.1}]
params = {line = 0, glow = 0, wobble = 0, smoke = 0, shimmer = 0, label = "", cooling = 3}

[[expect]]
half_life_seconds = %s
"""
TRUE, FALSE = "[0.22, 0.245]", "[1, 2]"


def trail(**settings):
    defaults = {"size": "320x180", "seconds": 1.6, "label": "", "message": [{"at": 0.1}], "ghost": False}
    return build_scene("relay", **ONLY_TRAIL | defaults | settings)


def column(report, name="half_life_seconds"):
    return [rate[name] for rate in report.as_json()["rates"]]


def test_the_figures_of_an_exponential_decay_are_exact():
    times = np.arange(200) / 50
    figures = ProbeCurve(times, np.where(times >= 1, 100 * np.exp(-2 * (times - 1)), 0)).figures()
    assert figures == pytest.approx((1, math.log(2) / 2, math.log(20) / 2), abs=1e-3)


@pytest.mark.parametrize(
    ("levels", "figures"),
    [
        (
            [0, 100, 0, 80, 20, 0],
            (1, 2.5, 3.75),
        ),  # measured until the curve stays under the level, not to its first dip
        ([0, 100, 0, 0, 10, 10], (1, 0.5, None)),
        ([0, 10, 20, 30, 40, 50], (5, None, None)),
        ([0, 0.4, 0, 0.2, 0, 0], (None, None, None)),
    ],
)
def test_a_figure_is_none_if_its_event_never_happens(levels, figures):
    assert ProbeCurve(np.arange(6.0), np.array(levels, float)).figures() == figures


def test_the_half_life_is_that_of_the_cooling_at_every_rate():
    report = check_timing(trail(), RATES)
    assert report.ok
    assert column(report) == pytest.approx([math.log(2) / 1.2] * 5, rel=0.05)
    assert column(report, "peak_at") == pytest.approx([0.7] * 5, abs=0.03)


@pytest.mark.parametrize(
    ("settings", "half_life", "peak_at"),
    [
        ({"cooling": 2.4}, math.log(2) / 2.4, 0.7),
        ({"speed": 0.5, "seconds": 3}, 2 * math.log(2) / 1.2, 1.4),
        ({"start": 100, "message": [{"at": 100.1}]}, math.log(2) / 1.2, 0.7),
        ({"transparent": True, "card": False}, math.log(2) / 1.2, 0.7),
    ],
)
def test_the_figures_follow_the_scene(settings, half_life, peak_at):
    report = check_timing(trail(**settings), (12, 30))
    assert column(report) == pytest.approx([half_life] * 2, rel=0.05)
    assert column(report, "peak_at") == pytest.approx([peak_at] * 2, rel=0.05)


@pytest.mark.parametrize("fps", RATES)
def test_the_half_life_survives_in_mp4_and_gif(tmp_path, fps):
    clips = [tmp_path / "trail.mp4", tmp_path / "trail.gif"]
    render(trail(fps=fps), clips)
    video, gif = map(check_clip_timing, clips)
    assert column(video) + column(gif) == pytest.approx([math.log(2) / 1.2] * 2, rel=0.05)
    assert column(video, "fps") + column(gif, "fps") == [fps, {60: 30, 120: 40}.get(fps, fps)]


def test_a_frame_that_catches_the_trail_still_rising_does_not_lengthen_it(tmp_path):
    render(trail(fps=12, cooling=2.4, message=[{"at": 0.0555}]), tmp_path / "a.mp4")
    assert column(check_clip_timing(tmp_path / "a.mp4")) == pytest.approx([math.log(2) / 2.4], rel=0.05)


def test_a_clip_is_read_by_its_own_timestamps(tmp_path):
    levels, milliseconds = [0, 0, 200, 200, 200, 0, 0], [100, 100, 100, 100, 1000, 100, 100]
    pictures = [Image.new("L", (50, 50), level) for level in levels]
    for index, picture in enumerate(pictures):
        picture.putpixel((0, 0), index + 1)  # or Pillow would merge equal frames
    pictures[0].save(tmp_path / "a.gif", save_all=True, append_images=pictures[1:], duration=milliseconds)
    (rate,) = check_clip_timing(tmp_path / "a.gif").as_json()["rates"]
    assert rate == {"fps": 10, "peak_at": 0.2, "half_life_seconds": 1.15, "fade_seconds": 1.195}


def test_a_transparent_video_is_measured_with_its_alpha(tmp_path):
    render(trail(size="96x54", fps=12, transparent=True, card=False, trail=1.5), tmp_path / "a.webm")
    assert column(check_clip_timing(tmp_path / "a.webm")) == pytest.approx([math.log(2) / 1.2], rel=0.1)


def test_a_line_that_slips_between_frames_is_no_disagreement():
    report = check_timing(load_scene("relay/warm", size="320x180", seconds=3.6, motion_blur=2), (12, 24, 30))
    assert report.failures == []


class Flash(Effect):
    """Turns white at 0.25 s, and then fades as a function of time."""

    def state(self, time):
        return self.faded(time - 0.25) if time >= 0.25 else 0.0

    def faded(self, seconds):
        return 0.9 ** (30 * seconds)

    def draw(self, state, canvas):
        canvas.clear((state, state, state, 1))


class FadesEachDraw(Flash):
    level = 1 / 0.9

    def faded(self, seconds):
        self.level *= 0.9
        return self.level


@pytest.mark.parametrize(("effect", "ok"), [(Flash, True), (FadesEachDraw, False)])
def test_an_effect_that_fades_by_frames_is_caught(monkeypatch, effect, ok):
    monkeypatch.setattr("lightrender.compose.render_graph.effect_class", lambda _: effect)
    report = check_timing(build_scene("relay", size="32x32", seconds=2))
    assert report.ok == ok
    assert ok or "half_life_seconds at 0.5,0.5 differs by more than a frame of 24 fps" in report.failures[0]


def test_one_level_of_rounding_on_a_plateau_does_not_move_the_figures():
    times = np.arange(200) / 50
    flat = np.interp(times, [0.2, 0.4, 2, 3], [0, 40, 40, 0])
    expected = ProbeCurve(times, flat).figures()
    assert expected.peak_at == pytest.approx(0.4)
    for start in (0.6, 1.2, 1.8):
        bumped = flat + ((times > start) & (times < start + 0.1))
        assert ProbeCurve(times, bumped).figures() == pytest.approx(expected, abs=0.04)


def test_a_faint_rounded_peak_is_found_at_its_middle():
    times = np.arange(200) / 50
    levels = np.rint(np.maximum(30 - 30 * (times - 2) ** 2, 0))
    assert ProbeCurve(times, levels).figures().peak_at == pytest.approx(2, abs=0.13)


def test_rates_agree_on_a_plateau_whose_rounding_they_see_at_different_times(tmp_path):
    """The plateau is one level higher in a frame that only 60 fps has, and again in one that all rates have."""
    blips = "float(abs(iTime - 1.016) < 0.002 || abs(iTime - 1.5) < 0.002)"
    level = f"100.0 * clamp(min(5.0 * iTime - 1.0, 3.0 - iTime), 0.0, 1.0) + {blips}"
    (tmp_path / "a.frag").write_text(f"void mainImage(out vec4 O, vec2 P) {{ O = vec4({level}) / 255.0; }}")
    report = check_timing(build_scene("shader", source=tmp_path / "a.frag", size="16x16", seconds=3.2, quality="draft"))
    assert report.failures == []
    assert column(report, "peak_at") == pytest.approx([0.4] * 3, abs=0.02)


SHOW = "O = texelFetch(iChannel0, ivec2(P), 0);"
FEEDBACK = "O = max(texelFetch(iChannel0, ivec2(P), 0) * %s, float(iTime > 0.21 && iTime < 0.33));"
# Each shader's image, its buffer, and whether it fades by time rather than by frames.
FADING_SHADERS = {
    "iFrame": ("O = vec4(iFrame < 10 ? 0.0 : pow(0.95, float(iFrame - 10)));", None, False),
    "iTime": ("O = vec4(iTime < 0.2 ? 0.0 : exp(-3.0 * (iTime - 0.2)));", None, True),
    "feedback by frames": (SHOW, FEEDBACK % "0.95", False),
    "feedback by iTimeDelta": (SHOW, FEEDBACK % "exp(-3.0 * iTimeDelta)", True),
}


def shader_params(folder, name):
    image, buffer, _ = FADING_SHADERS[name]
    for file, body in (("image.frag", image), ("buffer.frag", buffer)):
        (folder / file).write_text(f"void mainImage(out vec4 O, vec2 P) {{ {body} }}")
    feedback = {"buffer_a": str(folder / "buffer.frag"), "channel0": "buffer-a"} if buffer else {}
    return {"source": str(folder / "image.frag"), **feedback}


@pytest.mark.parametrize("name", FADING_SHADERS)
@pytest.mark.parametrize("place", ["alone", "layer", "slow shot", "mask"])
def test_a_shader_that_fades_by_frames_is_caught(tmp_path, name, place):
    shader = {"effect": "shader", "params": shader_params(tmp_path, name)}
    white = {"effect": "fill", "params": {"color": "white"}}
    settings = {
        "alone": shader,
        "layer": {"layer": [{"layer": [shader]}]},
        "slow shot": {"shot": [shader | {"seconds": 2, "speed": 0.8}]},
        "mask": {"layer": [white | {"mask": shader}]},
    }[place]
    report = check_timing(build_scene(size="16x16", seconds=2, **settings))
    assert report.ok == FADING_SHADERS[name][2], report.failures
    if not report.ok:
        assert "set buffer_rate" in report.failures[-1]
    elif place == "alone":
        assert column(report)[0] == pytest.approx(column(report)[2], abs=0.06)


@pytest.mark.parametrize(("buffer_rate", "status"), [("auto", 1), (60, 0)])
def test_timing_and_batch_fail_frame_counting_unless_buffer_rate_is_set(cli, tmp_path, buffer_rate, status):
    params = shader_params(tmp_path, "feedback by frames") | {"buffer_rate": buffer_rate}
    preset = {"effect": "shader", "size": "16x16", "seconds": 2, "params": params, "outputs": ["a.png"]}
    (tmp_path / "a.json").write_text(json.dumps(preset | {"expect": [{"peak_at": [0, 1]}]}))
    assert cli("timing", "a.json", "--fps", "30,120").status == status
    assert cli("batch", "a.json", "--jobs", 1).status == status


def test_a_clip_can_be_checked_against_a_file_with_only_expectations(cli, tmp_path):
    render(trail(size="96x54", fps=12), tmp_path / "a.mp4")
    for bounds, status in (("[0, 1]", 0), ("[1.4, 2]", 1), ("3", 2)):
        (tmp_path / "e.toml").write_text(f"[[expect]]\npeak_at = {bounds}")
        ran = cli("timing", "a.mp4", "--expect", "e.toml")
        assert ran.status == status
    assert "e.toml: expect entry 1, peak_at" in ran.err


def test_each_expect_is_checked_at_its_own_probe():
    expect = [
        {"probe": [0.3, 0.5], "peak_at": [0.45, 0.6]},
        {"probe": [0.7, 0.5], "peak_at": [0.45, 0.6]},
        {"probe": [0.7, 0.5], "fade_seconds": [0, 9]},
        {"probe": [0, 0], "peak_at": [0, 9]},
    ]
    late, never, still = check_timing(trail(size="160x90", expect=expect), [12]).failures
    assert late.startswith("expect entry 2: peak_at should be from 0.45 to 0.6, but it is 0.9")
    assert never.endswith("fade_seconds should be from 0 to 9, but it is never at 12 fps")
    assert still.endswith("nothing changes at 0,0")


def test_the_command_gives_json_and_a_plot(cli, tmp_path):
    (tmp_path / "a.toml").write_text(PRESET % TRUE)
    ran = cli("timing", "--fps", "12,29.97", "a.toml", "--json", "--plot", "plots/a.png")
    assert (ran.status, ran.json["ok"]) == (0, True)
    assert [rate["fps"] for rate in ran.json["rates"]] == [12, 29.97]
    assert ran.json["rates"][0].keys() == {"fps", "peak_at", "half_life_seconds", "fade_seconds"}
    chart = Image.open(tmp_path / "plots/a.png").crop((0, 110, 1000, 540))
    drawn = {color for _, color in chart.getcolors(1 << 20)}
    assert [ImageColor.getrgb(line) in drawn for line in LINES[:3]] == [True, True, False]


def test_a_false_expect_fails_the_command(cli, tmp_path):
    (tmp_path / "a.toml").write_text(PRESET % FALSE)
    ran = cli("timing", "a.toml", "--fps", 12)
    assert ran.status == 1
    assert ran.out.split()[:3] == ["probe", "fps", "peak"]
    assert "failed: expect entry 1: half_life_seconds should be from 1 to 2, but it is 0.2" in ran.out
    assert cli("timing", "a.toml", "--fps", 12, "--cooling", 0.6, "--seconds", 2.5).status == 0


def test_a_clip_can_be_checked_against_a_preset(cli, tmp_path):
    (tmp_path / "true.toml").write_text(PRESET % TRUE)
    (tmp_path / "false.toml").write_text(PRESET % FALSE)
    assert cli("run", "true.toml", "-o", "a: 100%.mp4").status == 0
    assert [cli("timing", "a: 100%.mp4", "--expect", name).status for name in ("true.toml", "false.toml")] == [0, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("relay --probe 640,360", "the probe 640,360 is outside the frame"),
        ("relay --probe nan,0", "outside the frame"),
        ("relay --probe 0.5", "--probe: must be X,Y"),
        ("relay --fps 24,0", "--fps: each rate must be from 1 to 240"),
        ("relay --plot a.svg", "a.svg: a plot must be a .png or a .jpg"),
        ("relay --expect relay/warm", "--expect: is for a finished clip"),
        ("relay/wram", "Did you mean 'relay/warm'"),
        ("missing.mp4 --plot a.png", "missing.mp4: no such file"),
        ("text.mp4", "text.mp4: is not a video or a GIF"),
        ("text.mp4 --fps 30", "--fps: is for a preset"),
        ("text.mp4 --expect relay/siri", "relay/siri has no [[expect]] entries"),
        ("still.png", "still.png: is a still"),
    ],
)
def test_bad_input_is_refused(cli, tmp_path, arguments, message):
    (tmp_path / "text.mp4").write_text("not a video")
    run_ffmpeg(["-f", "lavfi", "-i", "color=size=8x8", "-frames:v", 1, tmp_path / "still.png"])
    ran = cli("timing", *arguments.split())
    assert ran.status == 2
    assert message in ran.err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["still.png", "text.mp4"]


def test_a_plot_does_not_replace_an_input(cli, tmp_path):
    Image.linear_gradient("L").save(logo := tmp_path / "logo.png")
    before = logo.read_bytes()
    ran = cli("timing", "raking-light", "--relief", "logo.png", "--plot", "logo.png")
    assert (ran.status, logo.read_bytes()) == (2, before)
    assert "is an input" in ran.err


def test_expectations_for_a_clip_can_be_plain_dicts(tmp_path):
    render(trail(), tmp_path / "a.mp4")
    assert [check_clip_timing(tmp_path / "a.mp4", expect=[{"peak_at": span}]).ok for span in ([0, 1], [1.4, 2])] == [
        True,
        False,
    ]
