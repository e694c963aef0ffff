"""Tests relay's fronts and memory strip against known answers, and then its pixels."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lightrender import InputError, Renderer, build_scene, load_scene, render
from lightrender.effects.kit.fronts import OLDEST_SECONDS, SLOTS, Fronts, slot_age
from lightrender.gpu.context import Gpu
from lightrender.gpu.target import Box
from lightrender.gpu.workspace import Workspace
from lightrender.scene.easing import eased
from support import cambi, frame, frames, mean_difference, most_difference

LAYERS = ("line", "glow", "wobble", "trail", "smoke", "shimmer")
ONE = [{"at": 0}]


@pytest.fixture(scope="module")
def strip_of():
    """Returns the ages in a scene's memory strip at a time, and the places of its fronts from oldest to newest."""
    gpu = Gpu()

    def read(scene, time):
        with gpu:
            workspace = Workspace(gpu)
            fronts = Fronts(workspace, scene.tree())
            ages, places = fronts.strip(fronts.crossings(time)).read()
            workspace.close()
        return ages[:, 0], [place for place in places[0, ::-1].tolist() if place <= 1]

    yield read
    gpu.close()


def relay(**settings):
    return build_scene("relay", **{"size": "320x180", "quality": "draft", "message": ONE, "ghost": False} | settings)


def only(*layers, **settings):
    return relay(**dict.fromkeys(set(LAYERS) - set(layers), 0) | {"card": False, "ground": "black"} | settings)


def laid_over(light, below):
    alpha = light[..., 3:] / 255
    return (light[..., :3] * alpha + below * (1 - alpha)).round()


def test_a_slot_holds_the_exact_time_at_which_the_front_crossed_it(strip_of):
    ages, _ = strip_of(relay(message=[{"at": 1, "duration": 2}]), 3.5)
    places = (np.arange(SLOTS) + 0.5) / SLOTS
    assert [eased("ease-in-out", (2.5 - age) / 2) for age in ages.tolist()] == pytest.approx(places, abs=2e-6)
    leftward, _ = strip_of(relay(message=[{"at": 1, "duration": 2, "direction": "left"}]), 3.5)
    assert leftward == pytest.approx(ages[::-1])
    downward, _ = strip_of(relay(message=[{"at": 1, "duration": 2, "direction": "down"}]), 3.5)
    assert (downward == ages).all()


def test_slots_ahead_of_the_first_front_were_never_crossed(strip_of):
    ages, places = strip_of(relay(), 0.6)
    assert places == pytest.approx([0.5])
    assert (ages < OLDEST_SECONDS).tolist() == [True] * 128 + [False] * 128


def test_a_fifth_front_retires_the_oldest_but_keeps_its_trail(strip_of):
    later = [{"at": at, "duration": 60, "direction": "left"} for at in (0.1, 0.2, 0.3, 1)]
    scene = relay(message=[{"at": 0, "duration": 2}, *later])
    assert strip_of(scene, 1.09)[1] == pytest.approx([0.58, 1, 1, 1], abs=0.01)
    assert strip_of(scene, 1.11)[1] == pytest.approx([1, 1, 1, 1], abs=0.01)
    strip, _ = strip_of(scene, 3)
    assert strip[127] == pytest.approx(2, abs=0.01)
    # The front dims for another 0.1 s, in which it reaches slot 149.
    assert strip[149] == pytest.approx(1.9, abs=0.01)
    assert (strip[150:250] == OLDEST_SECONDS).all()


def test_a_trail_outlasts_a_flood_of_later_messages(strip_of):
    flood = [{"at": 1.2 + index / 200, "duration": 60} for index in range(100)]
    assert strip_of(relay(message=[*ONE, *flood]), 2)[0][128] == pytest.approx(1.4, abs=0.01)


@settings(derandomize=True, database=None, deadline=None, max_examples=40)
@given(
    st.lists(
        st.tuples(st.integers(0, 30), st.integers(1, 30), st.sampled_from(["left", "right"])), min_size=1, max_size=9
    ),
    st.integers(0, 600),
    st.sampled_from([118, 239, 80_000]),
)
def test_fronts_do_not_depend_on_a_common_delay_or_on_the_order_of_messages(strip_of, sent, hundredths, delay):
    def at(delay, order):
        messages = [
            {"at": delay + at / 8, "duration": tenths / 8, "direction": way} for at, tenths, way in sent[::order]
        ]
        return relay(message=messages), delay + hundredths / 100 + 0.001

    (early_ages, early_places), (late_ages, late_places) = strip_of(*at(0, 1)), strip_of(*at(delay, -1))
    assert late_places == pytest.approx(early_places, abs=1e-6)
    assert late_ages == pytest.approx(early_ages, abs=1e-6)
    # The lab's reading is computed separately, in Python.
    scene, time = at(0, 1)
    assert [slot_age(scene.tree(), time, slot) for slot in (3, 100, 250)] == pytest.approx(
        early_ages[[3, 100, 250]], abs=1e-4
    )


def test_the_ghost_sends_messages_until_the_timelines_first_one(strip_of):
    def fronts(**settings):
        scene = build_scene("relay", **settings)
        return [len(strip_of(scene, time)[1]) for time in (0.4, 1, 2.5, 3.5, 7.1, 6000 * 14 + 7.1)]

    assert fronts() == [0, 1, 0, 1, 3, 3]
    assert fronts(ghost=False) == [0, 0, 0, 0, 0, 0]
    assert fronts(message=[{"at": 2}]) == [0, 1, 1, 0, 0, 0]
    assert fronts(message=[{"at": 0.5}]) == [0, 1, 0, 0, 0, 0]
    assert fronts(tap=[{"at": 2}], ghost=False) == [0, 0, 1, 0, 0, 0]


def test_a_tap_sends_its_front_from_the_nearer_side(strip_of):
    scene = build_scene("relay", ghost=False, tap=[{"at": 0, "x": 0.1}, {"at": 0.1, "x": 0.9}])
    expected = [eased("ease-in-out", 0.5 / 1.2), 1 - eased("ease-in-out", 0.4 / 1.2)]
    assert strip_of(scene, 0.5)[1] == pytest.approx(expected, abs=1e-5)


def test_in_a_loop_a_front_carries_over_the_seam(strip_of):
    assert strip_of(relay(message=[{"at": 2.8}], seconds=3, loop=True), 0.4)[1] == pytest.approx([0.5])


def test_vertical_wires_give_way_to_the_idle_ones_long_after_their_message():
    with Renderer(relay(wires=True, message=[{"at": 1, "direction": "down"}])) as renderer:
        idle, vertical, fading, idle_again = (renderer.frame(time) for time in (0, 20, 30.9, 31.1))
    assert most_difference(idle_again, idle) == 0
    assert 0 < most_difference(fading, idle) < most_difference(vertical, idle)


def test_a_burst_is_the_same_at_every_rate_from_any_start_and_as_stills():
    scene = load_scene("relay/burst", size="160x90", seconds=2.5, fps=4)
    assert len(scene.message) == 6
    clip = frames(scene)
    assert most_difference(frames(scene.replace(fps=24))[::6], clip) <= 1
    assert most_difference(frames(scene.replace(fps=60, start=1.5, seconds=0.8))[::15], clip[6:]) <= 1
    assert most_difference(frames(scene.replace(speed=0.5, start=1, seconds=2))[::2], clip[4:8]) <= 1
    with Renderer(scene) as renderer:
        assert most_difference([renderer.frame(index / 4) for index in range(9, -1, -1)], clip[::-1]) <= 1
    assert min(map(mean_difference, clip[2:], clip[3:])) > 1


def test_with_every_layer_off_a_message_changes_nothing():
    off = relay(**dict.fromkeys(LAYERS, 0), look="siri")
    assert most_difference(frame(off, 0.6), frame(relay(message=[]), 0.6)) == 0


@pytest.mark.parametrize("layer", LAYERS)
def test_each_layer_shows(layer):
    assert most_difference(frame(relay(), 0.7), frame(relay(**{layer: 0}), 0.7)) >= 12


@pytest.mark.parametrize(("direction", "time"), [("right", 0.4), ("left", 0.4), ("right", 0.9)])
def test_the_line_is_thin_and_at_the_eased_position(direction, time):
    row = frame(only("line", size="1280x720", message=[{"at": 0, "direction": direction}]), time)[360, :, 0]
    way = eased("ease-in-out", time / 1.2)
    (bright,) = np.nonzero(row > 200)
    assert bright.mean() + 0.5 == pytest.approx(1280 * (way if direction == "right" else 1 - way), abs=0.6)
    assert len(bright) <= 4


def test_the_trail_is_visible_after_half_a_second_and_gone_after_five():
    with Renderer(only("trail")) as renderer:
        early, half, late = (int(renderer.frame(0.6 + age, bits=16)[90, 160, 0]) / 257 for age in (0.1, 0.5, 5))
    assert half / early == pytest.approx(math.exp(-1.2 * 0.4), rel=0.01)
    assert half > 25
    assert late < 0.5


def test_no_column_steps_show_at_4k():
    with Renderer(only("trail", size="3840x64")) as renderer:
        row = renderer.frame(0.7, bits=16)[32, :, 0] / 257
        edges = [renderer.frame(0.6 + n / 2000, bits=16)[32, 1700:2100, 0].sum() for n in range(12)]
    rises = np.diff(row[100:2300])
    assert rises.min() >= 0
    assert rises.max() < 0.05
    # There are no steps in time either: the trail's edge moves evenly across two slots.
    assert np.diff(edges) == pytest.approx(np.diff(edges).mean(), rel=0.25)


def test_a_resting_card_is_drawn_once():
    with Renderer(relay(look="siri", wires=True, strip=True, message=[{"at": 0}, {"at": 20}])) as renderer:
        cooling, rested, later, coming = (renderer.pictures(time, [8])[8] for time in (7.65, 7.76, 19.99, 20.35))
    assert later is rested
    assert cooling is not rested
    assert most_difference(cooling, rested) <= 1
    assert most_difference(coming, rested) > 100


def test_frame_reuse_does_not_cut_a_slow_trail_short():
    with Renderer(only("trail", cooling=0.2)) as renderer:
        assert renderer.frame(8)[90, 160, 0] > renderer.frame(12)[90, 160, 0] > 0


def test_siri_cycles_through_its_colours_and_has_a_white_line():
    glow = frame(only("glow", look="siri", bands=1), 0.6)[:, 158]
    assert set(glow.argmax(axis=1)) >= {0, 2}
    assert np.ptp(glow, axis=1).mean() > 60
    assert frame(only("line", look="siri", size="640x360"), 0.6)[180].min(axis=1).max() > 245


def test_colors_can_be_a_list_or_a_string_and_one_colour_tints_the_light():
    assert relay(colors="rgb(255, 0, 0), 00ff00").params.ring == relay(colors=["red", "lime"]).params.ring
    tinted = frame(only(*LAYERS, colors="lime"), 0.7)
    assert tinted[..., 1].max() > 240
    assert tinted[..., ::2].max() == 0


@pytest.mark.parametrize("look", ["warm", "siri"])
@pytest.mark.parametrize(("quality", "size"), [("draft", "320x180"), ("standard", "320x180"), ("standard", "720p")])
def test_the_transparent_light_over_its_card_equals_the_opaque_render(look, quality, size):
    scene = relay(card_width=1, card_height=1, radius=0, look=look, quality=quality, size=size, card_color="#102030")
    card = frame(scene.replace(quality="draft", **dict.fromkeys(LAYERS, 0)), 0.7)
    lights = {time: frame(scene.replace(card=False, transparent=True), time) for time in (0.7, 0.9)}
    assert lights[0.7][..., 3].min() == 0  # Later the light covers the whole card.
    for time, light in lights.items():
        assert most_difference(laid_over(light, card), frame(scene, time)) <= 2


def test_a_transparent_deep_colour_is_dithered_in_its_weakest_channel():
    scene = only("trail", size="720p", colors="#4020ff", transparent=True, quality="standard")
    plain, dithered = (laid_over(frame(scene.replace(quality=each), 1.2), 0) for each in ("draft", "standard"))
    noise = (dithered - plain)[plain[..., 1] >= 3][:, 1]
    assert noise.std() > 0.7
    assert noise.mean() == pytest.approx(0, abs=0.1)


def test_a_transparent_card_over_its_ground_equals_the_opaque_render():
    scene = relay(ground="#405060", quality="standard")
    card = frame(scene.replace(transparent=True), 0.7)
    assert (card[0, 0, 3], card[90, 160, 3]) == (0, 255)
    assert most_difference(laid_over(card, np.array([0x40, 0x50, 0x60])), frame(scene, 0.7)) <= 2


def test_a_dot_comes_in_becomes_the_front_and_leaves():
    with Renderer(relay(size="640x360", wires=True, card_width=0.5, label="", message=[{"at": 0.45}])) as renderer:
        rows = [renderer.frame(time)[180, :, 0] for time in (0.7, 0.85, 1, 1.6, 2.2, 2.35, 2.5)]
    places = [np.flatnonzero(row >= 0.9 * row.max()).mean() + 0.5 for row in rows]
    assert min(row.max() for row in rows) > 200
    assert places == sorted(places)
    assert places[2:5] == pytest.approx([160, 320, 480], abs=4)


def test_the_strip_is_amber_behind_the_front_and_dark_ahead():
    scene = relay(size="640x360", strip=True)
    red, green, blue = frame(scene, 0.6)[296].T.astype(int)
    assert red[315] > green[315] > 2 * blue[315]
    assert red[315] > red[200] > red[110] > 40 > red[325:540].max()


def test_reduced_motion_is_one_front_and_its_trail():
    scene = only("line", "trail", reduced_motion=True, message=[])
    still = frame(scene, 0)
    assert most_difference(still, frame(scene, 50)) == 0
    assert still[90, 100, 0] > 20
    assert 200 < still[90, :, 0].argmax() < 240
    assert still[:, 260:].max() == 0


def test_a_keyframed_drift_changes_the_smokes_speed_without_a_jump():
    steady = only("smoke", message=[{"at": 50}])
    stopped = only("smoke", message=[{"at": 50}], keyframe=[{"at": 51, "ease": "hold", "params": {"drift": 0}}])
    assert most_difference(frame(stopped, 51.001), frame(steady, 51.001)) <= 1
    assert most_difference(frame(stopped, 51.5), frame(steady, 51.5)) > 10


def test_a_keyframed_card_ends_equal_to_a_card_with_those_settings():
    sized = {"card_width": 0.4, "card_height": 0.3, "font_size": 0.4, "radius": 0.5, "card_color": "navy"}
    with Renderer(relay(keyframe=[{"at": 0.6, "params": sized}])) as renderer:
        renderer.frame(0.1)
        assert most_difference(renderer.frame(0.7), frame(relay(**sized), 0.7)) == 0


def test_a_region_equals_the_same_part_of_the_whole_frame():
    with Renderer(relay(wires=True, strip=True, quality="standard")) as renderer:
        assert (
            most_difference(renderer.region(0.6, Box(151, 33, 171, 160))[..., :3], renderer.frame(0.6)[33:160, 151:171])
            <= 1
        )


@pytest.mark.parametrize("settings", [{}, {"look": "siri"}, {"look": "siri", "card_color": "#707078"}])
def test_the_light_does_not_band_after_encoding(tmp_path, settings):
    render(relay(size="720p", quality="standard", start=0.8, seconds=0.4, speed=5, **settings), tmp_path / "a.mp4")
    assert max(cambi(tmp_path / "a.mp4", every=4)) < 3


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"wires": True, "card": False}, "wires lead to the card"),
        ({"colors": "red, blurple"}, "colors entry 2: 'blurple' is not a CSS colour"),
        ({"colors": ["red"] * 17}, "to 16 colours"),
        ({"colors": "#ff000080"}, "#ff000080 is not opaque"),
        ({"label": "x" * 201}, "label: has 201 characters"),
        ({"label": "\ue9ab"}, "has no .*E9AB"),
    ],
)
def test_bad_parameters_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        Renderer(relay(**settings))
