import numpy as np
import pytest
from film_support import ink_box
from lightrender import build_scene
from lightrender.errors import InputError
from lightrender.gpu.context import Gpu
from support import frame, most_difference


def drawn(word, size="200x100", **params):
    return frame(build_scene("text", word=word, size=size, **params))


def test_text_is_fitted_to_its_box_in_exactly_its_colours():
    pixels = drawn("HEH", color="#ffd400", ground="#102030", margin=0.1, size="200x200")
    left, top, right, bottom = ink_box(pixels)
    assert (left, right) == (20, 180)
    assert top + bottom == pytest.approx(200, abs=1)
    assert pixels[0, 0].tolist() == [16, 32, 48]
    assert pixels[100, 22].tolist() == [255, 212, 0]


def test_text_wraps_to_stay_large():
    heights = [
        np.ptp(ink_box(drawn("several words in a tall box", "100x160", wrap=wrap))[1::2]) for wrap in (False, True)
    ]
    assert heights[1] > 5 * heights[0]


@pytest.mark.parametrize(("align", "side", "place"), [("left", 0, 10), ("start", 0, 10), ("right", 2, 190)])
def test_align_moves_the_text_to_that_side(align, side, place):
    assert ink_box(drawn("H", align=align))[side] == place


def test_font_size_gives_captions_equal_letter_heights():
    heights = {np.ptp(ink_box(drawn(word, font_size=0.2))[1::2]) for word in ("H", "HE HE")}
    assert heights == {14}


def test_emoji_keep_their_colours():
    red, green, _ = drawn("\N{HEAVY BLACK HEART}\N{VARIATION SELECTOR-16}", color="lime")[50, 100]
    assert red > 200 > 100 > green


def rows_of_first_letters(pixels):
    """The rows that hold ink in the leftmost inked columns, which the stem of a leading H occupies."""
    left = ink_box(pixels)[0]
    return np.flatnonzero(pixels[:, left + 1, 0] > 127).tolist(), left


@pytest.mark.parametrize("font", ["sans", "pixel", "Noto Sans"])
@pytest.mark.parametrize(
    "words",
    [
        ["Home", "Hope", "HÅ", "H_,", "H\N{ROCKET}", "Hป่า", "H直"],
        ["Home\nHome", "Hope\nHope", "Ho\nHÉ", "H\N{ROCKET}\nHo", "Ho\nH直"],
    ],
    ids=["one line", "two lines"],
)
def test_with_font_size_the_baselines_do_not_depend_on_the_letters(font, words):
    first, *others = (rows_of_first_letters(drawn(w, "300x100", font=font, font_size=0.3, align="left")) for w in words)
    assert first[0]
    assert others == [first] * len(others)


@pytest.mark.parametrize(("font_size", "margin"), [(0.4, 0.05), (1, 0), (4, 0.05)])
def test_descenders_do_not_move_the_baseline_of_text_that_must_shrink(font_size, margin):
    home, hope = (drawn(word, "500x100", font_size=font_size, margin=margin, align="left") for word in ("Home", "Hope"))
    assert rows_of_first_letters(home) == rows_of_first_letters(hope)


def test_with_font_size_tall_or_overhanging_ink_is_not_cut_off():
    snug, roomy = (
        drawn("jẪ", size, font_size=40 / height, margin=0, align="left")
        for size, height in (("99x48", 48), ("99x96", 96))
    )
    assert snug.sum() == pytest.approx(roomy.sum(), rel=0.005)


def test_a_tile_rasterises_only_its_own_part_of_the_text(monkeypatch):
    scene = build_scene("text", word="Og\N{ROCKET}", size="400x200")
    whole = frame(scene)
    sides, padded_texture = [], Gpu.padded_texture
    monkeypatch.setattr(
        Gpu, "padded_texture", lambda gpu, texels: sides.append(max(texels.shape)) or padded_texture(gpu, texels)
    )
    assert most_difference(frame(scene, tile=(64, 64)), whole) <= 1
    assert max(sides) <= 66


def test_letters_enter_the_same_way_in_tiles():
    scene = build_scene(
        "fill", size="200x100", layer=[{"effect": "text", "params": {"word": "Hog"}, "enter": "letters"}]
    )
    whole = frame(scene, 0.2)
    assert most_difference(whole, frame(scene, 3)) > 100
    assert most_difference(frame(scene, 0.2, tile=(32, 32)), whole) <= 2


@pytest.mark.parametrize(("valign", "side", "place"), [("top", 1, 10), ("bottom", 3, 190)])
def test_valign_moves_the_ink_to_that_side(valign, side, place):
    assert ink_box(drawn("HEH", "100x200", valign=valign))[side] == place


def test_with_font_size_valign_places_the_lines_as_css_does():
    top, middle, bottom = (
        ink_box(drawn("H\nH", "100x200", font_size=0.1, margin=0, valign=valign))[1]
        for valign in ("top", "middle", "bottom")
    )
    assert [middle - top, bottom - middle] == [(200 - 2 * 24) / 2] * 2


def count_of(pixels, rgb):
    return int((pixels[..., :3] == rgb).all(axis=2).sum())


def test_accent_colours_only_the_bold_spans():
    pixels = drawn("H **H**\N{ROCKET}", markdown=True, accent="lime")
    plain, bold = (np.flatnonzero((pixels == rgb).all(axis=2).any(axis=0)) for rgb in ((255, 255, 255), (0, 255, 0)))
    assert plain.min() < 20 < 50 < bold.min() < bold.max() < 140
    assert count_of(drawn("H **H**", accent="lime"), (0, 255, 0)) == 0


def test_a_dark_accent_gets_a_light_ground():
    assert drawn("H **H**", markdown=True, accent="navy")[0, 0].tolist() == [255, 255, 255]


@pytest.mark.parametrize("enter", ["words", "letters"])
def test_long_styled_text_enters_in_order_and_ends_as_it_stands(enter):
    params = {"word": "- ab **cd** " * 120, "markdown": True, "accent": "lime"}
    layer = {"effect": "text", "params": params, "enter": enter, "enter_seconds": 1}
    scene = build_scene("fill", color="black", size="320x180", layer=[layer])
    early, nearly, after = (frame(scene, time) for time in (0.3, 0.9999, 2))
    assert early[:40].max() > 100
    assert early[-40:].max() == 0
    assert np.abs(nearly.astype(int) - after).mean() < 0.5


def test_text_past_the_limit_is_refused():
    with pytest.raises(InputError, match="has 5001 characters; the limit is 5,000"):
        build_scene("text", word="a" * 5001)
