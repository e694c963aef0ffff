"""Text layout: lines, wrapping, colour glyphs, and splitting into words and letters."""

from itertools import accumulate

import numpy as np
import pytest
from lightrender import InputError
from lightrender.media.text import TextBlock
from lightrender.scene.type import TypeStyle
from media.type.specimens import ARABIC, CJK, DEVANAGARI, EMOJI, FAMILY, HEBREW, LATIN, THAI, box_font

HEADLINE = "Introducing the fastest way to ship"
WRAPPED = TypeStyle(("sans-bold",), wrap=True)
WORLD = TypeStyle((LATIN, ARABIC, HEBREW, DEVANAGARI, THAI, CJK, EMOJI))


@pytest.fixture(scope="module")
def boxes(tmp_path_factory):
    """A font whose letters are 0.8 em squares with an advance of 1 em."""
    return box_font(tmp_path_factory.mktemp("fonts") / "boxes.ttf", "aAא")


def test_tracking_and_line_height_are_in_ems(boxes):
    text = TextBlock("aaa\na", TypeStyle((boxes,), tracking=0.25, line_height=1.5))
    assert text.size == pytest.approx((2.8 + 2 * 0.25, 0.8 + 1.5), abs=0.003)
    assert text.pieces("words")[1].box[0] == pytest.approx(1.25, abs=0.003)  # still centred


@pytest.mark.parametrize(
    ("letter", "align", "left"),
    [
        *[("a", "left", 0), ("a", "center", 1), ("a", "right", 2), ("a", "start", 0), ("a", "end", 2)],
        *[("א", "left", 0), ("א", "start", 2), ("א", "end", 0)],
    ],
)
def test_lines_are_aligned(boxes, letter, align, left):
    short = TextBlock(f"{letter * 3}\n{letter}", TypeStyle((boxes,), align=align)).pieces("words")[1]
    assert short.box[0] == pytest.approx(left, abs=0.003)


def test_lines_with_tall_fallback_glyphs_do_not_touch():
    above, below = TextBlock("🚀\n🚀", TypeStyle(("pixel", EMOJI))).pieces("letters")
    assert below.box[1] > above.box[3]


@pytest.mark.parametrize(
    ("aspect", "lines"),
    [
        (20, [HEADLINE]),
        (5, ["Introducing the", "fastest way to ship"]),
        (16 / 9, ["Introducing", "the fastest", "way to ship"]),
        (9 / 16, ["Introducing", "the fastest", "way to ship"]),  # no narrower than its longest word, so no more lines
    ],
)
def test_wrapping_keeps_the_text_large_in_balanced_lines(aspect, lines):
    text = TextBlock(HEADLINE, WRAPPED, aspect)
    assert text.lines == lines
    assert text.size[0] == pytest.approx(TextBlock("\n".join(lines), "sans-bold").size[0], abs=0.01)


def test_text_that_fits_at_the_wanted_size_is_not_broken():
    assert len(TextBlock(HEADLINE, WRAPPED, 1, available_width=20).lines) == 1
    assert len(TextBlock(HEADLINE, WRAPPED, 1, available_width=10).lines) == 2


def test_wrapping_keeps_typed_breaks_and_blank_lines():
    assert TextBlock("New\n\nship it now", WRAPPED, 0.3).lines == ["New", "", "ship", "it", "now"]
    assert TextBlock("a\nb", WRAPPED, 30).lines == ["a", "b"]


def test_a_soft_hyphen_shows_only_at_a_break():
    assert TextBlock("extra\N{SOFT HYPHEN}ordinary", WRAPPED, 1).lines == ["extra-", "ordinary"]
    assert TextBlock("extra\N{SOFT HYPHEN}ordinary", WRAPPED, 20).size == TextBlock("extraordinary", "sans-bold").size


def test_a_wrapped_line_keeps_the_direction_of_its_paragraph():
    text = TextBlock("שלוםשלום ship!", TypeStyle(("sans", HEBREW), wrap=True), 1)
    assert text.lines == ["שלוםשלום", "ship!"]
    letters = {piece.text: piece.box for piece in text.pieces("letters")}
    assert letters["!"][0] < letters["s"][0]


@pytest.mark.parametrize(
    ("words", "box", "is_wrapped"),
    [
        (HEADLINE, (16 / 9, 8), True),
        (HEADLINE, (16 / 9, 10), False),
        (HEADLINE, (16 / 9,), True),
        ("Ship faster", (16 / 9,), False),
        ("Incomprehensibilities", (1, 2), False),
    ],
)
def test_by_default_text_wraps_only_if_it_would_shrink_by_half(words, box, is_wrapped):
    assert (len(TextBlock(words, "sans-bold", *box).lines) > 1) == is_wrapped
    assert TextBlock(words, TypeStyle(("sans-bold",), wrap=False), *box).lines == [words]


@pytest.mark.parametrize(
    "phrases",
    [
        ["新しい", "製品を", "今日から", "世界中に", "届けます"],
        ["欢迎", "使用", "我们", "产品"],
        ["새로운 ", "제품을 ", "소개합니다"],
    ],
)
def test_east_asian_lines_do_not_break_inside_words(phrases):
    lines = TextBlock("".join(phrases), TypeStyle((CJK,), wrap=True), 0.02).lines
    allowed = set(accumulate(len(phrase.strip()) for phrase in phrases))
    assert len(lines) > 1
    assert set(accumulate(map(len, lines))) <= allowed


def test_a_typed_backslash_n_is_drawn_with_a_notice():
    broken, typed = TextBlock("Ship\nfaster", "sans"), TextBlock(r"Ship\nfaster", "sans")
    assert (broken.lines, broken.notices) == (["Ship", "faster"], [])
    assert typed.lines == [r"Ship\nfaster"]
    assert r"$'one\ntwo'" in typed.notices[0]


def test_pasted_text_draws_like_clean_text():
    pasted = TextBlock("\N{BYTE ORDER MARK}Cafe\u0301\tbar\r\nopen\r\n", "sans")
    assert np.array_equal(pasted.mask(40), TextBlock("Café bar\nopen", "sans").mask(40))


@pytest.mark.parametrize("words", ["", " \n ", "\N{ZERO WIDTH SPACE}", "\N{RIGHT-TO-LEFT MARK}\n\N{ZWJ}"])
def test_text_without_ink_is_refused(words):
    with pytest.raises(InputError, match="draws nothing"):
        TextBlock(words, WRAPPED, 1)


def test_emoji_have_colours_and_a_silhouette_and_letters_no_colours():
    text = TextBlock("I 🍊", WORLD)
    mask, colors = text.mask(60), text.colors(60)
    assert text.has_color
    assert colors.shape == (*mask.shape, 4)
    orange = int(60 * text.pieces("words")[1].box[0]) - 1
    assert mask[:, :orange].max() == 255
    assert not colors[:, :orange].any()
    assert np.array_equal(colors[:, orange:, 3], mask[:, orange:])
    red, green, blue, alpha = colors[mask.shape[0] // 2, orange + 30]
    assert (alpha, red > 230, 100 < green < 190, blue < 60) == (255, True, True, True)
    assert not TextBlock("I", WORLD).has_color


def test_a_glyph_larger_than_a_raster_cell_has_no_gaps(tmp_path):
    colors = TextBlock("\N{ROCKET}", box_font(tmp_path / "boxes.ttf", colr=0)).colors(2700)
    assert colors.shape == (2160, 2160, 4)
    assert (colors[1:-1, 1:1079] == (255, 0, 0, 255)).all()
    assert (colors[1:-1, 1081:-1] == (0, 0, 255, 255)).all()


@pytest.mark.parametrize(
    ("words", "unit", "pieces"),
    [
        ("Ship “it”,\nwell-made!", "words", ["Ship", "“it”,", "well-made!"]),
        ("go שלום עולם 12", "words", ["go", "שלום", "עולם", "12"]),
        ("ประเทศไทยยินดี", "words", ["ประเทศไทย", "ยินดี"]),
        ("「你好」世界。", "words", ["「你好」", "世界。"]),
        ("fix a\N{ZWSP}b", "letters", ["fi", "x", "a\N{ZWSP}", "b"]),
        (f"x\u0301{FAMILY}🇯🇵", "letters", ["x\u0301", FAMILY, "🇯🇵"]),
        ("مرحبا دار", "letters", ["مر", "حبا", "د", "ا", "ر"]),  # noqa: RUF001
        ("क्षत्रिय", "letters", ["क्ष", "त्रि", "य"]),
    ],
)
def test_pieces_are_in_reading_order(words, unit, pieces):
    assert [piece.text for piece in TextBlock(words, WORLD).pieces(unit)] == pieces


@pytest.mark.parametrize("em_pixels", [17.3, 90, 1100])
@pytest.mark.parametrize("unit", ["words", "letters"])
def test_pieces_lie_in_their_boxes_and_add_up_to_the_whole(unit, em_pixels):
    text = TextBlock("Ay 🍊\nשם j", TypeStyle(WORLD.fonts, tracking=0.1))
    grid, whole = text.fitted_grid(em_pixels)
    mask, alpha = (np.zeros(text.mask(em_pixels).shape, int) for _ in range(2))
    for piece in text.pieces(unit):
        left, top, right, bottom = box = np.clip(grid.pixel_box(piece.box), 0, whole[2:] * 2).tolist()
        coverage, colors = piece.draw(grid, box)
        assert piece.has_color == (colors is not None) == (piece.text == "🍊")
        mask[top:bottom, left:right] += coverage
        alpha[top:bottom, left:right] += 0 if colors is None else colors[..., 3]
    assert np.abs(mask - text.mask(em_pixels)).max() <= 1
    assert np.abs(alpha - text.colors(em_pixels)[..., 3]).max() <= 1


def test_a_rectangle_drawn_alone_equals_that_part_of_the_whole():
    text = TextBlock("Og🍊", WORLD)
    grid, box = text.fitted_grid(300)
    whole, part = text.whole.draw(grid, box), text.whole.draw(grid, (101, 57, 560, 203))
    for all_pixels, part_pixels in zip(whole, part, strict=True):
        assert np.array_equal(all_pixels[57:203, 101:560], part_pixels)


def test_the_pixel_font_has_no_grey_edges_when_its_pixels_lie_on_the_grid():
    mask = TextBlock("motion", "pixel").mask(4 * 27)  # an em is 27 of the font's pixels
    assert mask.max() == 255
    assert np.minimum(mask, 255 - mask).max() <= 1
