"""Measures each visible feature of the box-shadows modes. test_css.py compares the css mode with a browser."""

import numpy as np
import pytest
from effects.measures import at, centre_of, change, lightness, part, picture, resting_at, width_of

HISTORY, CELLS = (0, 0.12), (0.14, 1)  # ranges of x, as fractions of the frame's width


def grid(time=0, **settings):
    return picture(
        "box-shadows", time, **{"mode": "grid", "ground": "black", "palette": "white, white", "flow": 0, **settings}
    )


def mixer(time=0, **settings):
    colors = {"ground": "#808080", "fill": "#0000ff", "palette": "#ff8080, #ff8080"}
    return picture("box-shadows", time, **{"mode": "mixer", "count": 12, "flow": 0, **colors, **settings})


def one_block(time=0, **settings):
    return picture("box-shadows", time, **{"blocks": [[1, "red"]], "ground": "white", **settings})


def half_lit(pixels):
    return (lightness(pixels) > 40) & (lightness(pixels) < 215)


def test_the_grid_keeps_a_row_of_swatches_for_each_palette_with_the_newest_on_top():
    swatches = part(grid(palette="red, lime, blue", blur=0), x=HISTORY)
    column = swatches[:, lightness(swatches).sum(axis=0).argmax()].max(axis=1)
    rows = np.flatnonzero(np.diff((column > 30).astype(int)) == 1)
    assert len(rows) == 10
    assert column[:90].max() > 1.3 * column[90:].max()
    top_row = swatches[rows[0] + 2]
    assert top_row[:, 0].argmax() < top_row[:, 1].argmax() < top_row[:, 2].argmax()


def test_waves_shrink_and_blur_some_of_the_cells():
    sharp, soft = (part(grid(blur=blur, roundness=0), x=CELLS) for blur in (0, 1))
    edges = np.flatnonzero(np.diff((lightness(sharp)[lightness(sharp).sum(axis=1).argmax()] > 128).astype(int)))
    widths = np.diff(edges)[::2]
    assert widths.min() < 0.8 * widths.max()
    assert half_lit(soft).sum() > 2 * half_lit(sharp).sum()


def test_the_waves_move_with_the_flow():
    assert not change(grid(0), grid(1)).any()
    assert change(grid(0, flow=1), grid(1, flow=1)).max() > 100


def test_roundness_takes_the_corners_off():
    squares, circles = (part(grid(blur=0, roundness=roundness), x=CELLS) for roundness in (0, 1))
    assert circles.sum() / squares.sum() == pytest.approx(np.pi / 4, abs=0.06)


def test_a_ring_of_focus_spreads_from_a_tap():
    def reach(age):
        sharpened = change(grid(), grid(age, tap=[{"at": 0, "x": 0.2, "y": 0.5}]))
        return centre_of(part(sharpened, x=CELLS))[0]

    assert reach(0.2) + 0.1 < reach(0.5) < reach(0.8) - 0.1


def test_a_mixer_tile_has_a_hard_pastel_shadow_over_a_soft_dark_one_below():
    pixels = mixer()
    plain_tiles = (pixels == (0, 0, 255)).all(axis=2)
    tinted_tiles = (pixels[..., 0] > 200) & (pixels[..., 1] < 60)
    pastel = (pixels == (255, 128, 128)).all(axis=2)
    shadow = np.where(np.ptp(pixels, axis=2) == 0, 128 - pixels[..., 0], 0)
    assert min(plain_tiles.sum(), tinted_tiles.sum(), pastel.sum()) > 100
    tiles = plain_tiles | tinted_tiles
    assert shadow[np.roll(tiles, 6, axis=0)].sum() > 2 * shadow[np.roll(tiles, -6, axis=0)].sum() > 0


def test_the_pointer_lifts_the_mixer_tiles_near_it():
    lifted = change(mixer(1, count=60), mixer(1, count=60, pointer=resting_at(0.25, 0.6)))
    assert centre_of(lifted) == pytest.approx((0.25, 0.6), abs=0.08)


def test_a_tap_changes_the_mixer_in_a_wave_from_its_place():
    changed = change(mixer(), mixer(0.15, tap=[{"at": 0, "x": 0.1, "y": 0.5}]))
    assert part(changed, x=(0, 0.3)).max() > 100
    assert not part(changed, x=(0.7, 1)).any()


def test_a_block_casts_a_shadow_that_grows_as_a_tap_lifts_it():
    resting, lifted = one_block(), one_block(0.6, tap=[{"at": 0}])
    low, high = (255 - pixels[..., 0] for pixels in (resting, lifted))
    assert high.sum() > 2 * low.sum() > 0
    assert min(centre_of(high)) > 0.5
    assert width_of(lifted[..., 1] < 10) > width_of(resting[..., 1] < 10)


def test_drop_shadows_lie_under_the_word_in_order_and_turn_with_the_lamp():
    def word(time, ghost):
        css = "40px 0 red, 80px 0 lime"
        return picture("box-shadows", time, word="I", css=css, fill="blue", ground="black", ghost=ghost)

    fixed = word(0, ghost=False)
    red, green, blue = (centre_of(fixed[..., channel]) for channel in range(3))
    assert list(at(fixed, 0.5, 0.5)) == [0, 0, 255]
    assert blue[0] < red[0] < green[0]
    half_a_circle_later = word(2.5, ghost=True)
    assert centre_of(half_a_circle_later[..., 1])[0] < 0.5
