"""Checks that each feature of particles appears where it should."""

import numpy as np
import pytest
from effects.measures import at, centre_of, change, height_of, lightness, part, picture, resting_at, width_of

DRAG_RIGHT = [{"at": 0, "x": 0.5, "y": 0.5, "down": True}, {"at": 0.6, "x": 0.85, "y": 0.5}]


def dots(mode, time=0, **settings):
    """Draws white dots on black, with no pool of light."""
    usual = {"palette": "white", "ground": "black", "glow": 0, "count": 600}
    return picture("particles", time, mode=mode, **usual | settings)


@pytest.fixture(scope="module")
def red_ball():
    """A picture of one red ball at rest on the floor."""
    return dots("balls", 3, count=1, palette="red", bounce=0, friction=1, dot_size=1.5)


def redness(pixels):
    return pixels[..., 0] - pixels[..., 1]


@pytest.mark.parametrize("mode", ["balls", "sponge", "cube", "sphere"])
def test_a_pool_of_light_lies_behind_the_dots(mode):
    pool = change(dots(mode, count=8, dot_size=0.05), dots(mode, count=8, dot_size=0.05, glow=1))
    assert centre_of(pool) == pytest.approx((0.5, 0.5), abs=0.01)
    assert pool.max() > 20
    assert at(pool, 0, 0) == 0


def test_a_ball_has_a_highlight_at_its_upper_left_and_is_shaded_at_its_lower_right(red_ball):
    ball = redness(red_ball) > 140
    x, y = centre_of(ball)
    glint_x, glint_y = centre_of(red_ball[..., 1] > 200)
    sheen = (red_ball[..., 1] > 40) & (redness(red_ball) > 100)
    shade_x, shade_y = centre_of(ball & (red_ball[..., 0] < 0.9 * red_ball[..., 0].max()))
    assert glint_x < x < shade_x
    assert glint_y < y < shade_y
    assert sheen.sum() > 2 * np.count_nonzero(red_ball[..., 1] > 200)


def test_the_floor_reflects_a_ball_dimly(red_ball):
    x, y = centre_of(redness(red_ball) > 140)
    foot = y + height_of(redness(red_ball) > 140) / 180 / 2
    assert 15 < at(redness(red_ball), x, foot + 0.04) < 110


def test_the_room_is_dotted_lines_that_are_brightest_on_the_floor():
    room = lightness(dots("balls", count=1, palette="black", dot_size=0.05))
    assert part(room, y=(0.75, 1)).max() > 2 * part(room, y=(0, 0.4)).max() > 0


def test_a_colliding_ball_throws_a_shadow_down_and_to_the_right():
    pixels = dots("collide", count=1, palette="red", ground="white")
    ball_x, ball_y = centre_of(redness(pixels) > 200)
    shadow_x, shadow_y = centre_of(255 - pixels[..., 0])
    assert shadow_x > ball_x
    assert shadow_y > ball_y


def test_a_press_gathers_the_balls_in_a_ring_around_the_pointer():
    pressed = dots("balls", 2, count=20, palette="red", pointer=resting_at(0.35, 0.4, down=True))
    balls = redness(pressed) > 140
    assert centre_of(balls) == pytest.approx((0.35, 0.4), abs=0.1)
    assert not at(balls, *centre_of(balls))


def test_the_sponge_is_lit_from_above():
    light = lightness(dots("sponge", count=3000, orbit=0))
    assert centre_of(light > 220)[1] < centre_of(light > 40)[1]


@pytest.mark.parametrize("mode", ["sponge", "cube", "sphere"])
def test_a_drag_takes_dots_with_it(mode):
    hover = [{**key, "down": False} for key in DRAG_RIGHT]
    resting, dragged = (lightness(dots(mode, 0.6, pointer=pointer)) > 20 for pointer in (hover, DRAG_RIGHT))
    assert centre_of(dragged & ~resting)[0] > centre_of(resting & ~dragged)[0] + 0.05


def test_a_tap_scatters_the_picture_at_its_position():
    calm, burst = (dots("image", 0.3, count=3000, tap=taps) for taps in ([], [{"at": 0, "x": 0.3, "y": 0.6}]))
    bared = (lightness(burst) == 0) & (lightness(calm) > 0)
    assert centre_of(bared) == pytest.approx((0.3, 0.6), abs=0.05)


def test_the_gradient_runs_up_the_cube_and_the_sphere():
    for mode in ("cube", "sphere"):
        pixels = dots(mode, palette="red, blue")
        assert centre_of(redness(pixels) > 40)[1] > centre_of(pixels[..., 2] - pixels[..., 0] > 40)[1] + 0.1


def test_zoom_enlarges_everything_and_dot_size_only_the_dots():
    usual, zoomed, fat = (lightness(dots("cube", **settings)) for settings in ({}, {"zoom": 0.5}, {"dot_size": 1.5}))
    assert width_of(zoomed > 10) == pytest.approx(width_of(usual > 10) / 2, rel=0.05)
    assert width_of(fat > 10) == pytest.approx(width_of(usual > 10), rel=0.05)
    assert fat.sum() > 1.5 * usual.sum()


@pytest.mark.parametrize("motion", [{"spin": 20}, {"orbit": 20}], ids=["spin", "orbit"])
def test_only_spin_and_orbit_turn_the_cube(motion):
    still = {"spin": 0, "orbit": 0}
    assert not change(dots("cube", 0, **still), dots("cube", 1, **still)).any()
    assert change(dots("cube", 0, **still), dots("cube", 1, **still | motion)).max() > 100


def test_slow_waves_cross_a_silent_sphere():
    assert change(dots("sphere", 0, spin=0, orbit=0), dots("sphere", 1, spin=0, orbit=0)).max() > 30


def test_the_next_gradient_sweeps_up_the_sphere():
    washing = dots("sphere", 1.4, palette=[["red"], ["blue"]], palette_seconds=2)
    assert centre_of(washing[..., 2])[1] > centre_of(washing[..., 0])[1] + 0.1
