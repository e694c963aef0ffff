import numpy as np
import pytest
from film_support import away_from_edges, screenshot
from hypothesis import given, settings
from hypothesis import strategies as st
from lightrender import InputError, build_scene
from lightrender.scene.gradient import CssGradient
from support import frame, most_difference

GRADIENTS = [
    "linear-gradient(red, blue)",
    "linear-gradient(30deg, #f80 10%, teal 40% 60%, #fff0)",
    "linear-gradient(to top right, red, white, navy 120%)",
    "linear-gradient(to left, red 40px, lime 0, blue)",
    "linear-gradient(0.3turn in oklab, red, blue)",
    "linear-gradient(oklch(0.7 0.1 40), #00f)",
    "linear-gradient(in hsl, #c33, #33c)",
    "linear-gradient(to right in hsl longer hue, #c33, #c63)",
    "linear-gradient(calc(0.25turn + 10deg), red calc(10% + 1rem), navy 8em)",
    "repeating-linear-gradient(45deg, #444, #888 30%, #444 60%)",
    "radial-gradient(white, black)",
    "radial-gradient(circle at 30% 20%, gold, transparent 70%)",
    "radial-gradient(closest-side at 40px 60%, red, navy)",
    "radial-gradient(60% 90% at top left, red, navy)",
    "radial-gradient(farthest-side at bottom, red, navy)",
    "radial-gradient(circle 70px at right center, red, navy)",
]


def filled(color, time=0, **settings):
    return frame(build_scene("fill", color=color, size="160x90", quality="draft", **settings), time)


@pytest.mark.parametrize("css", GRADIENTS)
def test_a_gradient_matches_chromium(browser, css):
    theirs = screenshot(browser, f'<div style="height: 90px; background: {css}"></div>', (160, 90))
    smooth = away_from_edges(theirs, step=12)
    assert np.count_nonzero(smooth) > smooth.size / 2
    assert most_difference(filled(f"background: {css};")[smooth], theirs[smooth]) <= 3  # Chromium dithers


def test_a_plain_colour_is_exact_and_a_gradient_is_dithered():
    assert (frame(build_scene("fill", color="#3d7bff", size="16x9")) == (61, 123, 255)).all()
    column = frame(build_scene("fill", color="linear-gradient(#101010, #181818)", size="160x90"))[..., 0]
    assert column.mean(axis=1) == pytest.approx(16 + 8 * (np.arange(90) + 0.5) / 90, abs=0.3)


def test_a_hint_is_where_two_colours_are_mixed_evenly():
    assert filled("linear-gradient(to right, black, 40.5px, white)")[0, 40, 0] == pytest.approx(128, abs=1)


def test_keyframes_blend_gradients_and_colours():
    def halfway(first, last):
        return filled(first, 0.5, keyframe=[{"at": 1, "params": {"color": last}}])

    turned = halfway("linear-gradient(0deg, red 0%, black)", "linear-gradient(90deg, blue 40%, black)")
    assert most_difference(turned, filled("linear-gradient(45deg, #800080 20%, black)")) <= 1
    assert (
        most_difference(halfway("black", "radial-gradient(red, lime)"), filled("radial-gradient(maroon, green)")) <= 1
    )


@pytest.mark.parametrize(
    ("css", "message"),
    [
        ("linear-gradient(red)", "from 2 to"),
        ("linear-gradient(to middle, red, blue)", "not a direction"),
        ("linear-gradient(red blue)", "comma missing"),
        ("conic-gradient(red, blue)", "must be one linear"),
        ("radial-gradient(red 2vw, blue)", "is not a length in one of px"),
        ("linear-gradient(red min(10%, 20px), blue)", "compares a percentage with pixels"),
        ("linear-gradient(in cmyk, red, blue)", "cannot be mixed in"),
    ],
)
def test_the_error_for_an_invalid_gradient_names_the_cause(css, message):
    with pytest.raises(InputError, match=message):
        build_scene("fill", color=css)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sampled_from(GRADIENTS), st.integers(0, 60), st.integers(0, 6), st.text('(),%-.01e rat"/*#', max_size=4))
def test_a_damaged_gradient_gives_a_result_or_a_message(css, at, cut, added):
    try:
        gradient = CssGradient.parse(css[:at] + added + css[at + cut :])
    except ValueError:
        return
    assert gradient.stops
