"""Checks that each visual feature of relay appears where it should."""

import numpy as np
import pytest
from effects.measures import at, centre_of, change, height_of, lightness, part, picture, width_of

LAYERS = ("line", "glow", "wobble", "trail", "smoke", "shimmer")
# In a frame of 640 x 360, the card's edges are at these pixels.
LEFT, RIGHT, TOP, BOTTOM = 96, 544, 72, 288
SENT, HALFWAY = 1.0, 1.6


def relay(time=HALFWAY, **settings):
    return picture(
        "relay", time, **{"size": "640x360", "label": "", "message": [{"at": SENT}], "ghost": False, **settings}
    )


def resting(**settings):
    return relay(0, **settings)


def light_of(*layers, **settings):
    """Draws only these layers, on black and without a card. The front is in the middle, going right."""
    strengths = {layer: 0 for layer in LAYERS if layer not in layers}
    return relay(**{"size": "320x180", "card": False, "ground": "black", **strengths, **settings})


def test_the_card_lies_on_the_ground_and_has_round_corners():
    pixels = resting(ground="#0000ff", card_color="#ff0000", radius=0.3)
    assert list(at(pixels, 0.05, 0.5)) == [0, 0, 255]
    assert list(at(pixels, 0.5, 0.5)) == list(pixels[TOP + 4, 320]) == [255, 0, 0]
    assert list(pixels[TOP + 4, LEFT + 4]) == [0, 0, 255]


def test_the_outer_border_is_fainter_and_both_borders_are_lit_from_above():
    column = lightness(resting(ground="black", border_color="white"))[:, 320]
    outer, gap, inner = column[TOP - 6 : TOP - 3].sum(), column[TOP - 2], column[TOP : TOP + 2].sum()
    assert gap == 0
    assert 0 < outer < 0.8 * inner
    assert 0 < column[BOTTOM - 2 : BOTTOM].sum() < 0.9 * inner


def test_the_label_is_centred_and_follows_label_color_and_font_size():
    small, large = (resting(label="HOH", label_color="#00ff00", font_size=size) for size in (0.15, 0.3))
    small_letters, large_letters = (pixels[..., 1] - pixels[..., 0] > 128 for pixels in (small, large))
    assert centre_of(small_letters) == pytest.approx((0.5, 0.5), abs=0.01)
    assert width_of(large_letters) == pytest.approx(2 * width_of(small_letters), rel=0.05)


def test_the_light_stays_inside_the_card():
    lit = change(resting(), relay(glow=4, trail=4)) > 0
    assert lit[TOP:BOTTOM, LEFT:RIGHT].sum() == lit.sum() > 0


def test_the_line_has_a_faint_halo_and_dims_towards_its_ends():
    light = lightness(light_of("line", line_width=0.01))
    middle = light[90]
    assert middle.argmax() in (159, 160)
    assert 0 < middle[163] < 0.2 * middle.max()
    assert light[0].max() < 0.8 * middle.max()
    assert not part(light, x=(0, 0.45)).any()


def test_wobble_bends_the_line():
    straight, bent = (lightness(light_of("line", wobble=wobble)).argmax(axis=1) for wobble in (0, 4))
    assert np.ptp(straight) <= 1
    assert np.ptp(bent) >= 4


def test_the_glow_surrounds_the_front_and_reaches_further_behind_it():
    light = lightness(light_of("glow"))
    assert at(light, 0.5, 0.5) > at(light, 0.44, 0.5) > 1.3 * at(light, 0.56, 0.5) > 0
    wider = lightness(light_of("glow", glow_width=0.2))
    assert width_of(wider > 20) > 1.5 * width_of(light > 20)


@pytest.mark.parametrize("layer", ["trail", "smoke", "shimmer"])
@pytest.mark.parametrize(
    ("direction", "behind", "ahead"), [("right", (0, 0.5), (0.55, 1)), ("left", (0.5, 1), (0, 0.45))]
)
def test_trail_smoke_and_shimmer_appear_only_behind_the_front(layer, direction, behind, ahead):
    light = lightness(light_of(layer, message=[{"at": SENT, "direction": direction}]))
    assert part(light, x=behind).max() > 10
    assert not part(light, x=ahead).any()


def test_the_trail_is_even_and_cools_with_age():
    light = lightness(light_of("trail"))
    assert at(light, 0.45, 0.5) > at(light, 0.25, 0.5) > at(light, 0.02, 0.5) > 0
    assert (np.diff(light[:90, 100]) >= 0).all()


def test_smoke_is_cloudy_and_drifts():
    still, drifted = (lightness(light_of("smoke", drift=drift)) for drift in (0, 4))
    assert np.diff(still[:90, 20:140], axis=0).min() < -1
    assert np.abs(drifted - still).max() > 10


def test_shimmer_consists_of_separate_sparks():
    behind = part(lightness(light_of("shimmer", shimmer=4)), x=(0, 0.5))
    assert np.median(behind) == 0
    assert behind.max() > 50


def test_bands_change_the_colour_down_the_front():
    def spread_of_redness(bands):
        column = light_of("glow", colors="red, blue", bands=bands)[20:160, 160]
        return np.ptp(column[:, 0] / column.sum(axis=1))

    assert spread_of_redness(0) < 0.2
    assert spread_of_redness(2) > 0.8


def test_a_wire_on_each_side_fades_outwards_from_a_socket():
    wires = change(resting(border_color="white"), resting(border_color="white", wires=True))
    for side in (wires[:, :LEFT], wires[:, : RIGHT - 1 : -1]):
        far, near, socket = side[:, 10], side[:, 70], side[:, 90]
        assert near.argmax() in (179, 180)
        assert far.sum() < 0.5 * near.sum()
        assert socket.sum() > 2 * near.sum() > 0


def test_a_dot_on_its_way_in_has_a_halo_and_a_tail_behind_it():
    dot = change(resting(wires=True), relay(SENT + 0.25, wires=True))
    row, column = np.unravel_index(dot.argmax(), dot.shape)
    column = round(np.flatnonzero(dot[row - 1] == dot[row - 1].max()).mean())
    assert column < LEFT
    assert 0 < dot[172, column] < 0.5 * dot.max()
    assert dot[179, column - 10] > 1.5 * dot[179, column + 10]


def test_the_strip_lies_under_the_card_and_has_its_width():
    amber = relay(
        SENT + 1.3, strip=True, card_color="blue", ground="blue", border_color="blue", **dict.fromkeys(LAYERS, 0)
    )
    cells = amber[..., 2] < 200
    assert width_of(cells) == RIGHT - LEFT
    assert height_of(cells) < 20
    assert centre_of(cells)[1] > 0.8


def test_a_wide_strip_has_a_cell_for_each_slot():
    pixels = resting(size="2560x180", strip=True, ground="black")
    row = np.flatnonzero(lightness(pixels).sum(axis=1))[-3]
    cells = lightness(pixels)[row] > lightness(pixels)[row].max() / 2
    assert np.count_nonzero(cells[1:] & ~cells[:-1]) == 256


def test_a_dot_leaves_on_the_far_side():
    dot = change(resting(wires=True), relay(SENT + 2.05, wires=True))
    assert dot[:, RIGHT + 10 :].max() > 150
    assert not dot[:, :LEFT].any()


def test_a_fifth_message_fades_out_the_oldest_front():
    def oldest_line(seconds_from_the_fifth):
        slow = [{"at": at, "duration": 60} for at in (0.1, 0.2, 0.3, 2)]
        light = light_of("line", time=2 + seconds_from_the_fifth, message=[{"at": 0, "duration": 4}, *slow])
        return part(lightness(light), x=(0.3, 0.7)).sum()

    assert 0.8 * oldest_line(-0.05) > oldest_line(0.05) > oldest_line(0.11) == 0
