"""Checks that each visual feature of fade-motion appears where it should."""

import numpy as np
import pytest
from effects.measures import at, centre_of, change, height_of, lightness, part, picture, resting_at, width_of

WORD_CENTRE = (0.5, 0.42)
# A palette that shows nothing. Each test lights one of its parts.
DARK = {
    **dict.fromkeys(("ground", "head", "bleed", "halo", "core", "pool"), "black"),
    "tail": [0, 0, 0],
    "vignette": "white",
}
STRAIGHT = {"turbulence": 0, "spread": 0, "depth": 0, "fringe": 0, "grain": 0}


def lit(parts, time=1, **settings):
    """A straight trail under a letter that is one upright bar."""
    bar = {"word": "I", "font": "sans-bold"}
    return picture("fade-motion", time, palette=[DARK | parts], **bar | STRAIGHT | settings)


def trail(**settings):
    return lightness(lit({"head": "white"}, **settings))


def width_far_down(light):
    return width_of(part(light, y=(0.78, 0.8)) > 20)


def test_the_word_has_a_core_a_wider_halo_and_a_still_wider_bleed():
    core, halo, bleed = (lightness(lit({layer: "white"}, alpha=0)) for layer in ("core", "halo", "bleed"))
    for layer in (core, halo, bleed):
        assert centre_of(layer) == pytest.approx(WORD_CENTRE, abs=0.01)
    assert core.max() > 230
    assert width_of(core > 2) < width_of(halo > 2) < width_of(bleed > 2)


def test_a_pool_of_light_lies_under_the_word():
    pool = lightness(lit({"pool": "white", "pool_strength": 0.5}))
    assert centre_of(pool) == pytest.approx((0.5, 0.46), abs=0.02)
    assert at(pool, 0.45, 0.46) > at(pool, 0.3, 0.46) > at(pool, 0.1, 0.46) == 0


def test_the_vignette_darkens_the_corners():
    ground = lightness(lit({"ground": "#606060", "vignette": "#404040"}))
    assert at(ground, 0.42, 0.5) == 0x60
    assert all(at(ground, x, y) < 0x30 for x in (0, 0.99) for y in (0, 0.99))


@pytest.mark.parametrize(("angle", "way"), [(0, (1, 0)), (90, (0, 1)), (180, (-1, 0)), (270, (0, -1))])
def test_the_trail_points_in_the_direction_of_angle(angle, way):
    offset = np.subtract(centre_of(trail(angle=angle, y=WORD_CENTRE[1])), WORD_CENTRE)
    assert offset / np.hypot(*offset) == pytest.approx(way, abs=0.1)


def test_the_trail_has_a_bright_leading_edge_next_to_the_word():
    edge = change(lit({"halo": "white"}, alpha=0), lit({"halo": "white"}))
    foot = WORD_CENTRE[1] + height_of(lit({"core": "white"})[..., 0] > 128) / 180 / 2
    assert part(edge, y=(foot, foot + 0.03)).max() > 30
    assert part(edge, y=(foot + 0.15, 1)).max() == 0


def test_more_echoes_and_wider_steps_lengthen_the_trail():
    short = height_of(trail(echoes=60) > 5)
    assert height_of(trail(echoes=120) > 5) > short + 10
    assert height_of(trail(echoes=60, step=3) > 5) > short + 10


def test_the_tail_fades_out():
    assert at(trail(), 0.5, 0.95) < 0.5 * at(trail(tail_fade=0), 0.5, 0.95)


def test_depth_tapers_the_tail_and_spread_widens_it():
    def width(**settings):
        return width_far_down(trail(word="HHH", **settings))

    assert width(depth=3) < width(depth=3, focal=8) < width() < width(spread=1)


def test_turbulence_makes_the_tail_snake_as_time_passes():
    def sideways(time):
        return centre_of(part(trail(turbulence=200, time=time), y=(0.8, 1)))[0]

    assert np.ptp([sideways(time) for time in (0, 1, 2)]) > 0.01


def test_the_hue_drifts_along_the_trail():
    red_to_yellow = {"head": "red", "tail": [60, 0, 0]}
    drifting = lit(red_to_yellow)
    near, far = at(drifting, 0.5, 0.6), at(drifting, 0.5, 0.85)
    assert far[1] / far[0] > near[1] / near[0] + 0.2
    assert not lit(red_to_yellow, hue_shift=0)[..., 1].any()


def test_the_fringe_puts_red_further_along_the_ramp_than_blue():
    red, green, blue = at(lit({"head": "white", "tail": [0, 0, -100]}, fringe=0.2), 0.5, 0.7)
    assert red + 10 < green < blue - 10


def test_grain_roughens_the_trail_more_than_the_ground():
    greys = {"ground": "#404040", "head": "#404040"}
    grain = lightness(lit(greys, grain=0.2, word="HHH", alpha=0.2) - lit(greys, word="HHH", alpha=0.2))
    in_trail, on_ground = part(grain, x=(0.4, 0.6), y=(0.6, 0.7)), part(grain, y=(0, 0.2))
    assert in_trail.std() > 1.3 * on_ground.std() > 0


def test_ink_darkens_its_paper():
    paper = {"mode": "ink", **dict.fromkeys(("ground", "bleed", "halo", "core", "pool"), "white"), "head": "blue"}
    red, _, blue = at(lit(paper), 0.5, 0.62)
    assert red < 160
    assert blue == 255


@pytest.mark.parametrize(("x", "way"), [(0.3, -1), (0.7, 1)])
def test_the_word_the_pool_and_the_tail_lean_to_the_pointer(x, way):
    pointer = resting_at(x, 0.8)
    word = lightness(lit({"core": "white"}, pointer=pointer))
    pool = lightness(lit({"pool": "white"}, pointer=pointer))
    tail = part(trail(pointer=pointer), y=(0.75, 1))
    word_shift, pool_shift, tail_shift = (way * (centre_of(one)[0] - 0.5) for one in (word, pool, tail))
    assert 0.001 < word_shift < pool_shift < tail_shift


def test_a_nearby_pointer_shortens_the_trail():
    assert height_of(trail(pointer=resting_at(*WORD_CENTRE)) > 5) < 0.8 * height_of(trail() > 5)


def test_a_wash_comes_from_the_left():
    palettes = [DARK | {"ground": "#600000"}, DARK | {"ground": "#000060"}]
    washing = picture("fade-motion", 2.5, palette=palettes, wash_seconds=1, grain=0)
    assert at(washing, 0.02, 0.1).argmax() == 2
    assert at(washing, 0.98, 0.1).argmax() == 0


def test_a_tap_pulls_the_tail_towards_it():
    tail = part(trail(tap=[{"at": 0.8, "x": 0.7, "y": 0.8}]), y=(0.75, 1))
    assert centre_of(tail)[0] > 0.51
