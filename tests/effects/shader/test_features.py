"""Checks that each visual feature of the example shaders appears where it should."""

import pytest
from effects.measures import centre_of, change, lightness, part, picture

STROKE = [{"at": 0, "x": 0.1, "y": 0.3}, {"at": 0.5, "x": 0.4, "y": 0.3}]


def only(source, lit, colors, **settings):
    """The lightness of an example shader with the colour `lit` white and its other colours black."""
    uniform = dict.fromkeys(colors, "black") | {lit: "white"} | settings.pop("uniform", {})
    return lightness(picture("shader", 0.6, source=source, uniform=uniform, **settings))


def silk(lit):
    return only("silk", lit, ("warp", "weft", "sheen"))


def contours(lit, **settings):
    return only("contours", lit, ("ground", "cold", "warm", "hot"), **{"pointer": STROKE, **settings})


def test_silk_has_weft_towards_the_light_warp_away_from_it_and_a_sheen_on_its_crests():
    warp, weft, sheen = map(silk, ("warp", "weft", "sheen"))
    assert (warp > weft + 30).mean() > 0.1
    assert (weft > warp + 30).mean() > 0.1
    crests = sheen > 150
    assert 0 < crests.mean() < 0.2
    assert weft[crests].mean() > weft.mean()


def test_the_map_has_cold_lines_everywhere_and_more_if_asked():
    few, many = (contours("cold", pointer=[], uniform={"lines": lines}) for lines in (4, 12))
    assert part(few, x=(0.5, 1)).max() > 50
    assert (many > 30).sum() > 2 * (few > 30).sum()


@pytest.mark.parametrize("color", ["warm", "hot"])
def test_the_lines_heat_up_only_under_the_stroke(color):
    heat = contours(color, trail_strength=0.2)
    assert centre_of(heat) == pytest.approx((0.25, 0.3), abs=0.06)
    assert not part(heat, x=(0.6, 1)).any()


def test_the_stroke_raises_the_land_and_glows_between_the_lines():
    flat, raised = (
        picture("shader", 0.6, source="contours", pointer=STROKE, uniform={"lift": lift}) for lift in (0, 1)
    )
    assert centre_of(change(flat, raised)) == pytest.approx((0.25, 0.3), abs=0.06)
    assert part(contours("warm"), x=(0.2, 0.3), y=(0.28, 0.32)).min() > 20
