import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lightrender.scene.color import Color
from lightrender.scene.css_color import INTERPOLATION_SPACES, PREDEFINED_SPACES

CLAMPED = """
    oklch(0.6 -0.1 30); hsl(0 -50% 50%); hsl(0, -50%, 50%); hsl(30 150% 40%); hsl(30 150 40); hsl(30 50% 120%);
    hsl(30 150% -10%); hwb(30 -20% 20%); hwb(30 120% 50%); hwb(30 20% -30%); oklch(1.2 0.2 30); oklch(-0.2 0.2 30);
    oklab(1.5 -0.2 0.1); oklab(-1 0.3 0); lab(120 50 0); lab(-20 50 0); lch(50 -20 30); lch(130 60 250);
    rgb(300 -20 50%); rgb(0 0 255 / 2); rgb(0 0 255 / -1); color(display-p3 1.2 -0.2 0.5)
"""
SPELLINGS = """
    RebeccaPurple; #f508; Canvas; RGB(255, 85, 0); rgba(100%, 50%, 0%, 50%); rgb(255 50% none); rgb(1 2 3 / none);
    hsl(0.5turn 60 50%); hsl(200GRAD 60% 50%); hsla(-2rad, 60%, 50%, .8); hwb(200 10% 30%); oklch(none 0.3 30);
    lab(54% 60% -40%); lch(62.5% 40% 310deg); oklab(60% 30% -30%); oklch(70% 0.37 145); color(srgb 100% 50% 0 / 75%);
    rgb(calc(100 + 2 * (30 - 5)) min(10%, 40%) clamp(0, 300, 200)); hsl(calc(1turn / 3 + 20deg) 80% 40%);
    light-dark(gold, navy); contrast-color(navy); contrast-color(gold)
"""
DERIVED = """
    color-mix(red, blue); color-mix(in srgb, red 20%, blue); color-mix(in srgb, 20% red, blue 40%);
    color-mix(in srgb, red 80%, blue 60%); color-mix(in oklab, #e8590c 60%, transparent);
    color-mix(in oklch, white, blue); color-mix(in lch, black 30%, gold); color-mix(in hsl, grey, teal 70%);
    color-mix(in hsl longer hue, red, gold); color-mix(in oklch increasing hue, blue, tomato);
    color-mix(in hwb decreasing hue, tomato, blue); color-mix(in oklch, oklch(none 0.1 30), oklch(0.7 0.1 90 / 0.5));
    color-mix(in srgb, color(display-p3 0 1 0), color-mix(in lab, red, white));
    rgb(from tomato b g r); rgb(from #e8590c80 r g b); rgb(from gold calc(r / 2) g b / calc(alpha * 0.6));
    hsl(from teal calc(h + 120) s calc(l * 1.5)); hwb(from tomato h b w); oklch(from #1971c2 calc(l + 0.2) c h);
    lab(from color(display-p3 1 0 0) l b a); color(from tomato xyz z y x); color(from tomato display-p3 r g 0.5);
    alpha(from red / 0.5)
"""
IN_EVERY_SPACE = [
    *(
        f"color({space} {channels})"
        for space in PREDEFINED_SPACES
        for channels in ("0.3 0.5 0.1", "0.02 0.03 0.02", "1 0 1")
    ),
    *(f"color-mix(in {space}, #e8590c 30%, #1971c2)" for space in INTERPOLATION_SPACES),
]
AS_CHROMIUM_PAINTS = """colors => colors.map(color => {
    if (!CSS.supports('color', color)) return null;
    document.body.style.color = color;
    const context = new OffscreenCanvas(1, 1).getContext('2d');
    context.fillStyle = getComputedStyle(document.body).color;
    context.fillRect(0, 0, 1, 1);
    return [...context.getImageData(0, 0, 1, 1).data];
})"""


def listed(text):
    return [css.strip() for css in text.split(";")]


@pytest.fixture(scope="module")
def chromium(browser):
    page = browser.new_page()
    return lambda colors: page.evaluate(AS_CHROMIUM_PAINTS, colors)


@pytest.mark.parametrize(
    "colors",
    [listed(CLAMPED), listed(SPELLINGS), listed(DERIVED), IN_EVERY_SPACE],
    ids=["clamped", "spellings", "derived", "spaces"],
)
def test_colours_match_chromium(chromium, colors):
    wrong = {}
    for css, painted in zip(colors, chromium(colors), strict=True):
        theirs = 255 * np.array(Color(*np.divide(painted, 255)).premultiplied)
        ours = 255 * np.array(Color.parse(css).premultiplied)
        if np.abs(ours - theirs).max() > 1:
            wrong[css] = (ours.round(1), theirs.round(1))
    assert not wrong


@pytest.mark.parametrize(("css", "grey"), [("oklch(0.6 -0.1 30)", "#808080"), ("hsl(0 -50% 50%)", "#808080")])
def test_a_negative_chroma_is_grey(css, grey):
    assert Color.parse(css).hex == grey


def test_colours_that_chromium_rejects_are_refused(chromium):
    colors = listed(
        "; blurple; #12; rgb(); color(); rgb(1 2); rgb(1 2 3 4); rgb(1px 2 3); lab(1, 2, 3); color(cmyk 1 1 1); red blue;"
        "hsl(10% 20% 30%); rgb(r g b); color-mix(in srgb, red 120%, blue); rgb(calc(1 +) 2 3);"
        "color-mix(in hsl sideways hue, red, blue); device-cmyk(0 1 1 0)"
    )
    assert not any(chromium(colors))
    for css in colors:
        with pytest.raises(ValueError, match="is not a CSS colour"):
            Color.parse(css)


@pytest.mark.parametrize(
    "css", ["currentColor", "rgb(" * 250, "oklab(1 1e300 0)", "rgb(1e999 0 0)", 7, None], ids=range(6)
)
def test_colours_that_cannot_be_evaluated_are_refused(css):
    with pytest.raises(ValueError, match="is not a CSS colour"):
        Color.parse(css)


def test_a_colour_past_the_limit_is_refused():
    with pytest.raises(ValueError, match="has 20000 characters; the limit for a colour is 1000"):
        Color.parse("rgb(" * 5000)


@st.composite
def damaged_colors(draw):
    css = draw(st.sampled_from(listed(f"{CLAMPED};{SPELLINGS};{DERIVED}")))
    start = draw(st.integers(0, len(css)))
    odd = st.sampled_from(
        ["1e308", "-1e308", "9" * 400, "none", "0%", "calc(1/0)", "pow(-1,.5)", "(", ")", ",", "/", "\\"]
    )
    return css[:start] + draw(odd | st.text(max_size=4)) + css[start + draw(st.integers(0, 6)) :]


@settings(derandomize=True, deadline=None, max_examples=400, database=None)
@given(damaged_colors() | st.text())
def test_any_text_gives_a_colour_or_a_clear_error(css):
    try:
        color = Color.parse(css)
    except ValueError as error:
        assert "is not a CSS colour" in str(error)  # noqa: PT017
    else:
        assert all(0 <= channel <= 1 for channel in color)


def test_srgb_colours_load_no_heavy_library():
    code = (
        "import sys; from lightrender.scene.color import Color;"
        "[Color.parse(css).linear for css in ('#f50', 'tomato', 'rgb(1 2 3 / 50%)')];"
        "sys.exit(bool({'numpy', 'PIL', 'coloraide'} & sys.modules.keys()))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
