"""Markdown, paragraphs and measuring."""

import math
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lightrender.errors import InputError
from lightrender.media.text import TextBlock, measure_text
from lightrender.media.type.markup import source_lines
from lightrender.scene.type import TypeStyle
from media.type.specimens import ARABIC, HEBREW

PLAIN = TypeStyle(wrap=True, by_metrics=True, align="start")
MARKDOWN = TypeStyle(("sans", HEBREW, ARABIC), wrap=True, by_metrics=True, markdown=True)
PARAGRAPH = "A frame is a function of the scene and a time in seconds, so any part can be drawn alone. " * 4
NBSP = "\N{NO-BREAK SPACE}"


def lines_of(text):
    return [line.replace(NBSP * 2, " ") for line in TextBlock(text, MARKDOWN).lines]


@pytest.mark.parametrize(
    ("typed", "lines"),
    [
        ("**a** *b* `c *d*` \\*e\\* &amp;", ["a b c *d* *e* &"]),
        ("one\r\ntwo\n\n\nthree", ["one", "two", "", "three"]),
        ("#1 <b>c</b> [d] snake_case_name 2 * 3", ["#1 <b>c</b> [d] snake_case_name 2 * 3"]),
        ("## New\n- a ([#4](https://example.org/4)) ![b](b.png)", ["New", "• a (#4) b"]),
        ("New:\n- a\n\t* b\n- c\n\n9. d\n9. e", ["New:", "• a", "• b", "• c", "", "9. d", "10. e"]),
    ],
)
def test_markdown_draws_its_own_syntax_and_prints_the_rest(typed, lines):
    assert lines_of(typed) == lines


def test_a_heading_is_bold():
    assert source_lines("## a *b*\nc", markdown=True) == source_lines("**a *b***\nc", markdown=True)


def test_without_markdown_the_marks_are_printed():
    assert TextBlock("- **a** `b`", PLAIN).lines == ["- **a** `b`"]


def test_lists_nested_too_deeply_are_refused_instead_of_losing_text():
    assert lines_of("- " * 8 + "a") == ["• a"]
    with pytest.raises(InputError, match="nested deeper"):
        lines_of("- " * 30 + "a")


@pytest.mark.parametrize(("word", "side"), [("HHH", 0), ("ששש", 2)], ids=["left to right", "right to left"])
@pytest.mark.parametrize("marker", ["-", "1."])
def test_list_items_hang_beside_their_markers(word, side, marker):
    text = TextBlock(f"{marker} {word} {word} {word}\n{marker} {word}", MARKDOWN, None, 7)
    assert len(text.lines) == 3
    first, _, wrapped, second = (piece.box[side] for piece in text.pieces("words") if piece.text == word)
    assert [wrapped, second] == pytest.approx([first, first], abs=0.01)
    # As in a browser, markers line up on the side that faces the text.
    markers = [piece.box[2 - side] for piece in text.pieces("words") if piece.text != word]
    assert markers[0] == pytest.approx(markers[1], abs=0.01)
    assert 0.3 < (first - markers[0]) * (1 - side) < 0.8


def test_a_paragraph_fills_its_lines_and_a_headline_is_balanced():
    lines = TextBlock(PARAGRAPH, PLAIN, None, 30).lines
    assert " ".join(lines) == PARAGRAPH.strip()
    for line, following in pairwise(lines):
        assert measure_text(line, PLAIN)[0] <= 30 < measure_text(f"{line} {following.split()[0]}", PLAIN)[0]
    assert TextBlock("word " * 6, PLAIN, None, 13).lines == ["word word word"] * 2


@pytest.mark.parametrize("unit", ["Any part can be drawn. ", "你好世界", "a\n", "**a** b "])
def test_the_longest_text_is_wrapped_whole_to_fit_its_box(unit):
    words = unit * (5000 // len(unit))
    text = TextBlock(words, TypeStyle(wrap=True, markdown=True), 2)
    assert "".join("".join(text.lines).split()) == "".join(words.replace("*", "").split())
    assert "\n" in unit or text.size[0] / text.size[1] == pytest.approx(2, rel=0.08)


@pytest.mark.parametrize("words", ["The fastest way to ship, by far", PARAGRAPH, "- one two three four\n- **five**"])
@pytest.mark.parametrize("tracking", [0, 0.1])
def test_a_text_keeps_its_lines_and_size_in_the_box_that_was_measured(words, tracking):
    style = TypeStyle(wrap=True, by_metrics=True, markdown=True, tracking=tracking)
    for max_width in (7, 9.5, 14, 14.5, math.inf):
        width, height = measure_text(words, style, max_width)
        lines = TextBlock(words, style, None, max_width).lines
        assert width <= max_width
        assert height == pytest.approx(1.2 * len(lines))
        assert TextBlock(words, style, width / height, width).lines == lines


@settings(max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*"ab*_`\\ \t\n\r-.1&;#\u2028", "- ", "1. ", "**", "&#10;"]), max_size=14).map("".join))
def test_markdown_loses_no_letter(typed):
    try:
        lines = source_lines(typed, markdown=True)
    except InputError:
        return
    assert all(len(line.text) == len(line.emphases) and "\n" not in line.text for line in lines)
    assert [c for line in lines for c in line.text if c in "ab"] == [c for c in typed if c in "ab"]
