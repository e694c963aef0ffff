"""The pointer's trail, which raking-light and users' shaders read."""

import numpy as np
import pytest
from lightrender import build_scene
from lightrender.effects.kit.input_history import InputHistory
from lightrender.effects.kit.trail import Trail, TrailStyle
from lightrender.gpu.context import Gpu
from lightrender.gpu.workspace import Workspace
from lightrender.scene.signal import Signal

STROKE = [{"at": 0.2, "x": 0.2, "y": 0.5}, {"at": 0.8, "x": 0.8, "y": 0.5}]


@pytest.fixture(scope="module")
def gpu():
    gpu = Gpu()
    with gpu:
        yield gpu
    gpu.close()


@pytest.fixture
def trail(gpu):
    """Makes a function from a time to the field as an array."""

    def make(style=TrailStyle(), workspace=None, **options):  # noqa: B008
        made = Trail(
            workspace or Workspace(gpu), build_scene("raking-light", **{"ghost": False} | options).tree(), style
        )
        return lambda time: made.at(time).read()[..., 0]

    return make


def test_a_tap_is_a_round_spot_that_follows_the_recurrence(trail):
    style = TrailStyle(strength=Signal(0.01), rate=40, columns=161)
    spot, level = trail(style, size="161x81", tap=[{"at": 1}]), 0
    assert spot(1).max() < 1e-6
    for tick in range(60):
        level = level * 0.85 ** (60 / 40) + 6 * 0.01 * (1 - tick / 80) ** 2
        assert spot(1 + (tick + 1) / 40)[40, 80] == pytest.approx(level, rel=5e-3)
    assert spot(1.5)[40, 86] == pytest.approx(spot(1.5)[34, 80], rel=5e-3)
    assert spot(1.5)[40, 86] < 0.9 * spot(1.5)[40, 80]


def test_the_field_never_exceeds_one_and_a_resting_pointer_adds_nothing(trail):
    stroke = trail(pointer=STROKE)
    assert stroke(0.9).max() == 1
    assert stroke(3).max() < 0.01
    assert not stroke(6).any()


@pytest.mark.parametrize("brush", [0.1, 0.02])
def test_a_flick_leaves_an_unbroken_stroke(trail, brush):
    flick = [{"at": 0.51, "x": 0, "y": 0.5}, {"at": 0.56, "x": 1, "y": 0.5, "away": True}]
    along = trail(TrailStyle(brush=Signal(brush), strength=Signal(0.04)), pointer=flick)(0.9)[61, 25:-25]
    assert along.min() > 0.8 * along.max() > 0


def test_a_pointer_that_comes_back_elsewhere_draws_no_line_between(trail):
    keys = [
        {"at": 0, "x": 0.1, "y": 0.5},
        {"at": 0.1, "x": 0.12, "y": 0.5, "away": True},
        {"at": 0.2, "x": 0.9, "y": 0.5},
    ]
    assert not trail(pointer=keys)(0.5)[:, 100:].any()


def test_times_can_be_requested_in_any_order_even_a_day_apart(trail):
    times = [*np.arange(0, 4, 0.13), 86000.0, 86000.4, 86001.7]
    forward, backward = (trail(pointer=STROKE, ghost=True) for _ in range(2))
    fields = [forward(time) for time in times]
    for time, field in reversed(list(zip(times, fields, strict=True))):
        assert np.array_equal(backward(time), field)
        assert field.max() > 0.5


def test_the_field_changes_evenly_at_sixty_frames_a_second(trail):
    wandering = trail(ghost=True)
    steps = np.abs(np.diff([wandering(frame / 60) for frame in range(180)], axis=0)).mean(axis=(1, 2))
    assert np.abs(steps[1:] / steps[:-1] - 1).max() < 0.1


@pytest.mark.parametrize("seconds", [3, 7.3])
def test_a_loop_carries_strokes_and_taps_over_its_seam(trail, seconds):
    stroke = [{"at": 1, "x": 0.1, "y": 0.1}, {"at": 1.5, "away": True}]
    stroke += [{"at": seconds + 0.5, "x": 0.8, "y": 0.1}, {"at": seconds + 0.9, "x": 0.9, "y": 0.1}]
    options = {
        "loop": True,
        "start": 1,
        "seconds": seconds,
        "pointer": stroke,
        "tap": [{"at": seconds + 0.8, "y": 0.9}],
    }
    looping = trail(**options, ghost=True)
    assert np.abs(looping(1) - looping(1 + seconds - 1e-6)).max() < 1e-3
    first = trail(**options)(1.1)
    assert first[110, 108] > 0.9
    assert first[12, 190] > 0.9
    assert first[12, 70] < 0.01  # the pointer's jump at the seam draws nothing


def test_the_seed_moves_the_wanderers(trail):
    assert np.abs(trail(ghost=True)(1) - trail(ghost=True, seed=1)(1)).max() > 0.5


def test_only_the_newest_two_hundred_points_count(trail):
    """Each pass across the frame is 30 points, so a long scribble pushes out an earlier stroke."""
    first = [{"at": 0, "x": 0.2, "y": 0.1}, {"at": 0.1, "x": 0.8, "y": 0.1, "away": True}]

    def after(passes):
        scribble = [{"at": 0.2 + 0.4 * n / passes, "x": n % 2, "y": 0.9} for n in range(passes + 1)]
        return trail(pointer=first + scribble)(1.3)[12, 108]

    assert after(5) > 0.5 > 0.01 > after(8)


@pytest.mark.parametrize("ease", ["linear", "spline"])
def test_a_growing_script_gives_the_same_field_without_replaying_the_trail(trail, gpu, monkeypatch, ease):
    keys = [{"at": n / 30, "x": 0.5 + 0.3 * np.sin(n / 3), "y": 0.5, "ease": ease} for n in range(40)]
    workspace = Workspace(gpu)
    for count in range(34, 40):
        trail(workspace=workspace, pointer=keys[:count])(count / 30)
    script = {"pointer": keys, "tap": [{"at": 1.28}]}
    expected = trail(**script)(40 / 30)

    ticks, read = [], InputHistory.at
    monkeypatch.setattr(InputHistory, "at", lambda history, time: ticks.append(time) or read(history, time))
    assert np.array_equal(trail(workspace=workspace, **script)(40 / 30), expected)
    assert len(ticks) < 10
    assert not trail(workspace=workspace)(41 / 30).any()  # a change to the past leaves nothing behind
