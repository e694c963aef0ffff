"""The promises that hold for every effect. A new effect is picked up by its name."""

import json

import numpy as np
import pytest
from lightrender import Renderer, build_scene, load_scene
from lightrender.effects import effect_names, params_class
from lightrender.scene.fields import range_of, use_of
from lightrender.scene.presets import builtin_presets
from support import FILM, NEEDED, SWIRL, frame, frames, mean_difference, most_difference

every_effect = pytest.mark.parametrize("effect", [*effect_names(), "film"])
TIME = 1.5
# Effects with no ground to leave out: all that `transparent` can show is a shader's own alpha, or an open sky.
SOLID = {"shader", "fill", "gradient"}
# Those that only keyframes can move.
MOTIONLESS = {"text", "fill"}
# Those that stand still between one change and the next.
STEPPED = MOTIONLESS | {"captions"}


def scene_of(effect, **settings):
    return build_scene(effect, **{"size": "160x90", **NEEDED.get(effect, {}), **settings})


@pytest.fixture(scope="module")
def picture_of():
    """At TIME, from one renderer, which compiles each shader once. test_update.py holds it to a fresh one's pixels."""
    with Renderer(scene_of("fill")) as renderer:

        def draw(scene):
            renderer.update(scene)
            return renderer.frame(TIME)

        yield draw


def shows_something(pixels):
    return np.ptp(pixels[..., :3].mean(axis=2)) > 10


@every_effect
def test_a_moment_is_the_same_at_every_rate_and_as_a_still(picture_of, effect):
    still = picture_of(scene_of(effect))
    assert shows_something(still)
    for fps in (24, 30, 60):
        clip = frames(scene_of(effect, fps=fps, start=TIME - 0.5, seconds=0.55))
        assert most_difference(clip[fps // 2], still) <= 1


@every_effect
def test_frames_can_be_drawn_in_any_order_and_again(effect):
    times = [0.4, 2.6, 1.1]
    with Renderer(scene_of(effect)) as first, Renderer(scene_of(effect)) as second:
        forwards = {time: first.frame(time) for time in sorted(times)}
        assert all((second.frame(time) == forwards[time]).all() for time in times)
    assert mean_difference(forwards[0.4], forwards[1.1]) > 0.1 or effect in MOTIONLESS


@every_effect
@pytest.mark.parametrize("settings", [{}, {"supersample": 2, "transparent": True}], ids=["plain", "finished"])
def test_tiles_do_not_show(picture_of, effect, settings):
    scene = scene_of(effect, **settings)
    assert most_difference(frame(scene, TIME, tile=(100, 68)), picture_of(scene)) <= 1


@every_effect
def test_a_bleed_leaves_the_trim_as_it_is_and_shows_no_edge(picture_of, effect):
    scene = scene_of(effect, dpi=25.4)
    plain, bled = picture_of(scene), frame(scene.replace(bleed=7), TIME, tile=(160, 90))
    assert most_difference(bled[7:-7, 7:-7], plain) == 0
    for turns in range(4):
        outside, edge, inside = np.rot90(bled, turns)[6:9]
        assert mean_difference(outside, edge) <= 1.5 * mean_difference(edge, inside) + 2


def assert_it_loops(scene, *, moving):
    with Renderer(scene) as renderer:
        count = scene.clock.frames
        around = [renderer.frame(scene.clock.time_of(index)) for index in (0, 1, count - 2, count - 1)]
    first, second, last_but_one, last = around
    before, across, after = map(mean_difference, (last_but_one, last, first), (last, first, second))
    assert across <= 1.5 * max(before, after) + 0.01
    # A doubled frame is a step of nothing between two that move.
    assert across >= 0.3 * min(before, after) - 0.01
    assert across > 0 or not moving


@every_effect
@pytest.mark.parametrize("seconds", [3, 5, 7.3])
def test_a_loop_has_no_seam_and_no_doubled_frame(effect, seconds):
    assert_it_loops(scene_of(effect, loop=True, seconds=seconds), moving=effect not in STEPPED)


@pytest.mark.parametrize(
    ("effect", "name", "start", "peak"),
    [("fade-motion", "angle", 90, 0), ("relay", "card_width", 0.7, 0.3), ("raking-light", "awake", 0, 1)],
)
def test_keyframes_that_return_to_their_start_loop_without_a_cross_fade(effect, name, start, peak):
    keyframe = [{"at": at, "ease": "ease-in-out", "params": {name: value}} for at, value in ((1.5, peak), (3, start))]
    scene = scene_of(effect, loop=True, seconds=3, keyframe=keyframe, **{name: start})
    with Renderer(scene) as renderer:
        assert not renderer.cross_fades
    assert_it_loops(scene, moving=True)


@pytest.mark.parametrize("preset", builtin_presets())
def test_every_preset_loops(preset):
    assert_it_loops(load_scene(preset, size="96x54", loop=True), moving=False)


@every_effect
def test_start_and_speed_only_choose_the_times(picture_of, effect):
    clip = frames(scene_of(effect, start=TIME - 0.1, speed=0.5, fps=5, seconds=0.4))
    assert most_difference(clip[1], picture_of(scene_of(effect))) <= 1


PRESSED = [{"at": 0, "x": 0.3, "y": 0.4, "down": True}, {"at": TIME, "x": 0.6, "y": 0.5}]
# Scenes in which an effect's parameters matter. Each parameter is tried in the first one that it visibly changes.
STAGES = {
    "box-shadows": [{"mode": "css", "viewport": "640x360"}, {"mode": "grid"}],
    "particles": [
        {"mode": "balls", "count": 12, "pointer": PRESSED},
        {"mode": "image", "count": 300, "orbit": 40},
        {"mode": "sphere", "count": 300, "audio": "demo"},
    ],
    "raking-light": [
        {"word": "I", "awake": 0.2, "pointer": PRESSED},
        {"word": "IIII", "awake": 1, "brush": 0.4, "ghost": False, "tap": [{"at": 1, "x": 0.1}]},
    ],
    "ray-trace": [{"scene": "night", "samples": 1, "size": "64x36"}],
    **{name: [{}, {"fit": "cover"}] for name in ("picture", "blur", "bloom", "halftone")},
    "grain": [{"amount": 0.2}, {"fit": "cover"}],
    "fill": [{"color": "#0008"}],
    "text": [{"word": "a **b**", "markdown": True}],
    "relay": [
        {"look": "siri", "message": [{"at": TIME - 0.75}]},
        {"image": str(SWIRL), "card_width": 0.3, "card_height": 0.9, "message": [{"at": TIME - 0.75}]},
    ],
    "gradient": [{"colors": "red, #00f8", "pointer": PRESSED}],
    "outline": [
        {"look": "siri"},
        {"word": "III", "draw_seconds": 3},
        {"word": "I", "draw_seconds": 0.5},
        {"image": str(SWIRL), "fit": "cover"},
    ],
    "waveform": [{"mode": "ring"}],
    "shader": [{"source": "contours", "pointer": PRESSED}],
}
# Other values, for the parameters that are neither a number nor a colour.
OTHER_VALUES = {
    "colors": "red, gold, teal, navy, white",
    "css": "30px 30px 0 red",
    "box": "100x300",
    "uniform": {"lines": 5},
    "color": "tomato",
}
VISIBLE_LEVELS = 4

KEYFRAMED = [
    (effect, name)
    for effect in effect_names()
    for name, field in params_class(effect).model_fields.items()
    if use_of(field).keyframes
]


def another_value(params, name):
    field = type(params).model_fields[name]
    if use_of(field).metavar == "COLOR":
        return "#3a7f6e"
    if not range_of(field):
        return OTHER_VALUES[name]
    usual = getattr(params, name) or 0
    farther_end = max(range_of(field), key=lambda end: abs(end - usual))
    # Not a round share, which could turn an angle by whole circles.
    value = usual + (farther_end - usual) / np.e
    return round(value) if field.annotation in (int, int | None) else value


@pytest.mark.parametrize(("effect", "name"), KEYFRAMED)
def test_a_keyframed_parameter_ends_as_if_it_had_been_set(picture_of, effect, name):
    for stage in STAGES.get(effect, [{}]):
        change = {name: another_value(scene_of(effect, **stage).params, name)}
        unchanged = picture_of(scene_of(effect, **stage))
        goal = picture_of(scene_of(effect, **stage | change))
        if most_difference(unchanged, goal) >= VISIBLE_LEVELS:
            keyed = picture_of(scene_of(effect, **stage, keyframe=[{"at": 0.001, "params": change}]))
            # What has a memory, such as a falling ball, keeps a trace of its first instant.
            assert mean_difference(keyed, goal) <= 0.25 * mean_difference(unchanged, goal)
            return
    pytest.fail(f"{name} changes no picture. Add a scene in which it matters to STAGES")


@every_effect
def test_reduced_motion_is_a_still(effect):
    later = 1.1 if effect in ("film", "captions") else 3.3  # shots and cues still follow one another
    with Renderer(scene_of(effect, reduced_motion=True)) as one, Renderer(one.scene) as other:
        assert (one.frame(0.2) == other.frame(later)).all()
        assert shows_something(one.frame(0.2))


@every_effect
def test_transparent_leaves_out_the_ground(picture_of, effect):
    alpha = picture_of(scene_of(effect, transparent=True))[..., 3]
    assert alpha.max() > 200
    assert alpha.min() == (255 if effect in SOLID else 0)


@every_effect
@pytest.mark.parametrize("settings", [{"motion_blur": 3}, {"supersample": 2}], ids=["motion blur", "supersample"])
def test_more_samples_soften_the_same_picture(picture_of, effect, settings):
    plain, finer = picture_of(scene_of(effect)), picture_of(scene_of(effect, **settings))
    assert mean_difference(finer, plain) < (30 if effect == "halftone" else 8)  # whose dots are two pixels apart here
    assert mean_difference(finer, plain) > 0 or (effect in STEPPED and "motion_blur" in settings)


@every_effect
@pytest.mark.parametrize("size", ["90x160", "90x90", "400x20", "20x400", "2x2", "1x1"])
def test_any_shape_of_frame(picture_of, effect, size):
    scene = scene_of(effect, size=size)
    pixels = picture_of(scene)
    assert pixels.shape == (scene.size.height, scene.size.width, 3)
    assert shows_something(pixels) or min(scene.size) < 20


@every_effect
def test_all_options_at_once_reach_every_kind_of_file(effect, cli, tmp_path):
    preset = tmp_path / "preset.json"
    preset.write_text(json.dumps(FILM if effect == "film" else {"effect": effect, "params": NEEDED.get(effect, {})}))
    options = (
        "--size 36x64 --seconds 0.5 --fps 8 --start 1 --speed 2 --loop --transparent --motion-blur 2 --supersample 2"
    )
    options += " --bleed 1mm"
    names = ["a.webm", "a.gif", "a.png", "a.html", "a.pdf", "a.tiff"]
    ran = cli("run", preset, *options.split(), "--cursor", "--seed", 7, *(f"-o{name}" for name in names), "--json")
    assert ran.status == 0, ran.err
    assert [output["frames"] for output in ran.json["outputs"]] == [4, 4, 1, 1, 1, 1]
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted([*names, preset.name])


def test_the_poster_of_a_cross_faded_loop_is_no_double_exposure():
    scene = scene_of("fade-motion", palette_seconds=0.5, keyframe=[{"at": 4, "params": {"angle": 0}}])
    with Renderer(scene.replace(loop=True)) as renderer:
        assert renderer.cross_fades
        assert most_difference(renderer.frame(), frame(scene, renderer.still_time)) <= 1
