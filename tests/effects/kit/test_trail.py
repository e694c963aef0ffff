"""The pointer's trail, which raking-light and users' shaders read."""

import numpy as np
import pytest
from lightrender import build_scene
from lightrender.effects.kit.trail import Trail, TrailStyle
from lightrender.scene.signal import Signal

STROKE = [{"at": 0.2, "x": 0.2, "y": 0.5}, {"at": 0.8, "x": 0.8, "y": 0.5}]


def trail(style=TrailStyle(), **options):  # noqa: B008
    layer = build_scene("raking-light", **{"ghost": False} | options).tree()
    return Trail(layer.input, layer.size, layer.seed, style)


def test_a_tap_is_a_round_spot_that_follows_the_recurrence():
    style = TrailStyle(strength=Signal(0.01), rate=40, columns=161)
    spot, level = trail(style, size="161x81", tap=[{"at": 1}]), 0
    assert not spot.at(1).any()
    for tick in range(60):
        level = level * 0.85 ** (60 / 40) + 6 * 0.01 * (1 - tick / 80) ** 2
        assert spot.at(1 + (tick + 1) / 40)[40, 80] == pytest.approx(level, rel=1e-3)
    assert spot.at(1.5)[40, 86] == pytest.approx(spot.at(1.5)[34, 80], rel=1e-4)
    assert spot.at(1.5)[40, 86] < 0.9 * spot.at(1.5)[40, 80]


def test_the_field_never_exceeds_one_and_a_resting_pointer_adds_nothing():
    stroke = trail(pointer=STROKE)
    assert stroke.at(0.9).max() == 1
    assert stroke.at(3).max() < 0.01
    assert not stroke.at(6).any()


@pytest.mark.parametrize("brush", [0.1, 0.02])
def test_a_flick_leaves_an_unbroken_stroke(brush):
    flick = [{"at": 0.51, "x": 0, "y": 0.5}, {"at": 0.56, "x": 1, "y": 0.5, "away": True}]
    along = trail(TrailStyle(brush=Signal(brush), strength=Signal(0.04)), pointer=flick).at(0.9)[61, 25:-25]
    assert along.min() > 0.8 * along.max() > 0


def test_a_pointer_that_comes_back_elsewhere_draws_no_line_between():
    keys = [
        {"at": 0, "x": 0.1, "y": 0.5},
        {"at": 0.1, "x": 0.12, "y": 0.5, "away": True},
        {"at": 0.2, "x": 0.9, "y": 0.5},
    ]
    assert not trail(pointer=keys).at(0.5)[:, 100:].any()


def test_times_can_be_requested_in_any_order_even_a_day_apart():
    times = [*np.arange(0, 4, 0.13), 86000.0, 86000.4, 86001.7]
    forward, backward = (trail(pointer=STROKE, ghost=True) for _ in range(2))
    fields = [forward.at(time) for time in times]
    for time, field in reversed(list(zip(times, fields, strict=True))):
        assert np.array_equal(backward.at(time), field)
        assert field.max() > 0.5


def test_the_field_changes_evenly_at_sixty_frames_a_second():
    wandering = trail(ghost=True)
    steps = np.abs(np.diff([wandering.at(frame / 60) for frame in range(180)], axis=0)).mean(axis=(1, 2))
    assert np.abs(steps[1:] / steps[:-1] - 1).max() < 0.1


@pytest.mark.parametrize("seconds", [3, 7.3])
def test_a_loop_carries_strokes_and_taps_over_its_seam(seconds):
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
    assert np.abs(looping.at(1) - looping.at(1 + seconds - 1e-6)).max() < 1e-3
    first = trail(**options).at(1.1)
    assert first[110, 108] > 0.9
    assert first[12, 190] > 0.9
    assert first[12, 70] < 0.01  # the pointer's jump at the seam draws nothing


def test_the_seed_moves_the_wanderers():
    assert np.abs(trail(ghost=True).at(1) - trail(ghost=True, seed=1).at(1)).max() > 0.5


@pytest.mark.parametrize("ease", ["linear", "spline"])
def test_resuming_from_a_shorter_scripts_trail_gives_the_same_field(ease):
    keys = [{"at": n / 10, "x": 0.5 + 0.3 * np.sin(n), "y": 0.5 + 0.3 * np.cos(n), "ease": ease} for n in range(24)]
    taps = [{"at": 2.05}]
    earlier = trail(pointer=keys[:23])
    earlier.at(2.25)
    expected = trail(pointer=keys, tap=taps).at(2.3)

    later = trail(pointer=keys, tap=taps)
    later.resume_from(earlier)
    assert np.array_equal(later.at(2.3), expected)
