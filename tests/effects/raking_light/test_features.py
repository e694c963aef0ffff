"""Checks that each visual feature of raking-light appears where it should."""

from functools import cache

import numpy as np
import pytest
from effects.measures import at, centre_of, change, lightness, part, picture

WALL = 0xC0
FROM_THE_LEFT = 180


@cache
def bar(**settings):
    """An upright bar in the middle of a grey wall, with the full raking light from the left."""
    usual = {"word": "I", "wall": "#c0c0c0", "awake": 1, "grain": 0, "light_angle": FROM_THE_LEFT}
    return picture("raking-light", 0, **usual | settings)


def shade(pixels):
    return np.maximum(WALL - lightness(pixels), 0)


def highlight(pixels):
    return np.maximum(lightness(pixels) - WALL, 0)


def shadow_length(pixels):
    return np.count_nonzero(shade(pixels)[90, 160:] > 15)


@pytest.mark.parametrize(("angle", "axis"), [(FROM_THE_LEFT, 0), (270, 1)], ids=["from the left", "from above"])
def test_the_side_towards_the_light_is_bright_and_the_shadow_falls_away(angle, axis):
    pixels = bar() if angle == FROM_THE_LEFT else bar(light_angle=angle)
    assert highlight(pixels).max() > 15
    assert centre_of(highlight(pixels))[axis] < 0.49
    assert centre_of(shade(pixels) > 30)[axis] > 0.51


def test_a_higher_light_or_a_lower_relief_shortens_the_shadow():
    assert 0 < shadow_length(bar(light_height=1.2)) < shadow_length(bar())
    assert 0 < shadow_length(bar(depth_awake=4)) < shadow_length(bar())


def test_ambient_light_makes_the_shadow_paler():
    assert shade(bar(ambient=4)).max() < 0.8 * shade(bar()).max()


def test_ambient_occlusion_darkens_the_reliefs_foot_even_on_the_lit_side():
    row = lightness(bar())[90]
    lit_side = row.argmax()
    assert row[:lit_side].min() < WALL - 3
    assert row[0] == WALL


def test_a_shadow_has_more_of_the_plasters_hue():
    row = bar(wall="#c0b0a0")[90]
    red, _, blue = row[lightness(row).argmin()]
    assert blue / red < 0.95 * 0xA0 / 0xC0


def test_a_sleeping_relief_is_faint_and_is_invisible_at_zero_depth():
    assert 0 < shade(bar(awake=0)).max() < 0.5 * shade(bar()).max()
    assert (bar(awake=0, depth_asleep=0) == WALL).all()


def test_grain_roughens_the_plaster_but_not_the_wall():
    grain = change(bar(), bar(grain=10))
    assert part(grain, x=(0.49, 0.51), y=(0.4, 0.6)).max() > 3
    assert not part(grain, x=(0, 0.35)).any()


def test_scale_enlarges_the_relief():
    def rows_in_shade(pixels):
        return np.count_nonzero(shade(pixels).max(axis=1) > 30)

    assert rows_in_shade(bar(scale=0.5)) == pytest.approx(rows_in_shade(bar()) / 2, rel=0.1)


def test_a_tap_wakes_only_the_plaster_near_it():
    tapped = picture("raking-light", 0.4, word="IIIIII", depth_asleep=0, tap=[{"at": 0, "x": 0.3, "y": 0.5}])
    woken = change(tapped, at(tapped, 0, 0))
    assert woken.max() > 30
    assert centre_of(woken) == pytest.approx((0.3, 0.5), abs=0.05)
    assert not part(woken, x=(0.6, 1)).any()
