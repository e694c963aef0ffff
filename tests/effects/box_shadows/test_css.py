"""The `css` mode: the CSS that it accepts, and its pictures compared with Chromium's."""

import io
import math
import pickle

import numpy as np
import pytest
from lightrender import InputError, build_scene, render
from lightrender.scene.color import Color
from lightrender.scene.shadows import Shadow
from PIL import Image
from support import frame, mean_difference, most_difference, worst_patch

SMOOTH = ", ".join(f"0 {depth}px {depth}px rgb(0 0 0 / 0.1)" for depth in (1, 2, 4, 8, 16, 32))
FAN = ", ".join(
    f"{45 * math.cos(i):.0f}px {30 * math.sin(i):.0f}px {i % 9 * 2}px -{i % 20}px hsl({i * 9} 90% 50% / 0.5)"
    for i in range(60)
)
# CSS, then the box's width, height, radius and fill.
STACKS = {
    "offset": ("12px 8px black", 120, 80, 0, "white"),
    "fractions": ("3.5px 7.25px 0 2.5px black", 120, 80, 0, "#fff8"),
    "blur": ("0 0 20px black", 120, 80, 0, "white"),
    "wide-blur": ("0 0 80px black", 120, 80, 20, "white"),
    "card": ("0 4px 12px #0006", 120, 80, 12, "white"),
    "odd-box": ("0 4px 12px #0006", 121, 79, 12, "gold"),
    "spread-on-sharp-corners": ("0 0 0 24px crimson", 120, 80, 0, "white"),
    "spread-past-the-radius": ("10px 10px 0 30px red", 120, 80, 6, "white"),
    "spread-on-a-small-circle": ("0 0 0 50px teal", 20, 20, 10, "white"),
    "negative-spread": ("0 24px 16px -12px black", 120, 80, 20, "white"),
    "spread-to-nothing": ("0 60px 10px -45px black, 0 0 0 2px blue", 120, 80, 8, "white"),
    "pill": ("0 0 30px 10px blue", 120, 60, 9999, "transparent"),
    "circle": ("6px 10px 14px 4px #000a", 100, 100, 50, "tomato"),
    "tight-blur-on-a-circle": ("0 0 8px 16px black", 100, 100, 50, "white"),
    "speck": ("0 0 24px 4px red", 8, 8, 4, "red"),
    "none-under-the-box": ("10px 10px 10px 5px black", 120, 80, 16, "#ffffff40"),
    "inset": ("inset 0 4px 12px #0008", 120, 80, 12, "white"),
    "inset-spread": ("inset 0 0 30px 10px blue", 120, 80, 30, "white"),
    "inset-negative-spread": ("inset 30px 30px 0 -20px red", 120, 80, 8, "white"),
    "inset-fills-the-box": ("inset 0 0 10px 70px #00f8", 120, 80, 20, "transparent"),
    "inset-and-outer": ("-8px -8px 16px white, 8px 8px 16px #0005, inset 4px 4px 8px #0004", 100, 100, 28, "#dde"),
    "first-on-top": ("10px 0 0 8px red, 0 10px 0 8px lime, -10px 0 0 8px blue", 100, 70, 10, "white"),
    "no-colour": ("0.5rem 0.25em 6pt", 120, 80, 4, "white"),
    "oklch": ("0 10px 20px oklch(0.6 0.15 250 / 70%)", 120, 80, 10, "white"),
    "smooth-layers": (SMOOTH, 120, 80, 10, "white"),
    "sixty-layers": (FAN, 70, 60, 20, "white"),
}


@pytest.fixture(scope="module")
def chromium(browser):
    page = browser.new_page(viewport={"width": 240, "height": 180})

    def show(css, width, height, radius, fill):
        page.set_content(
            '<body style="margin: 0; background: #dde; display: grid; place-items: center; height: 180px">'
            f'<div style="width: {width}px; height: {height}px; border-radius: {radius}px; background: {fill};'
            f' box-shadow: {css}">'
        )
        return page

    return show


def screenshot(page):
    return np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))


def card(css, width=120, height=80, radius=12, fill="white", **settings):
    box = {"box": f"{width}x{height}", "radius": radius, "fill": fill}
    return build_scene("box-shadows", css=css, **box, **{"ground": "#dde", "size": "240x180", **settings})


@pytest.mark.parametrize("name", STACKS)
def test_matches_chromium(chromium, name):
    theirs, ours = screenshot(chromium(*STACKS[name])), frame(card(*STACKS[name]))
    assert mean_difference(ours, theirs) <= 1
    # The mean alone would not detect a wrong corner.
    assert (np.abs(ours.astype(int) - theirs).max(axis=2) > 16).mean() < 0.004


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("0 2px 4px #0004", "20px 20px 30px 6px red, -20px 0 0 10px blue"),
        ("0 0 0 20px #ff000000, inset 0 0 20px green", "0 0 0 30px blue"),
        ("inset 0 0 0 20px red", "0 0 0 20px blue"),
        ("none", "0 20px 20px black"),
    ],
)
def test_keyframes_blend_as_chromium_does(chromium, before, after):
    page = chromium(before, 120, 80, 12, "white")
    hold = """ends => {
        const animation = document.querySelector("div").animate({boxShadow: ends}, 1000);
        animation.pause();
        animation.currentTime = 700;
    }"""
    page.evaluate(hold, [before, after])
    ours = frame(card(before, keyframe=[{"at": 1, "params": {"css": after}}]), 0.7)
    theirs = screenshot(page)
    assert mean_difference(ours, theirs) <= 1
    assert worst_patch(ours, theirs) <= 3


@pytest.mark.parametrize("radius", [0, 6, 15, 23, 25, 40])
def test_the_blur_is_a_gaussian_of_half_its_length(radius):
    settings = {"ground": "black", "size": "360x140", "quality": "draft"}
    ours = frame(card("110px 0 12px white", 100, 80, radius, "black", **settings))[:, 230:, 0]
    # Eight samples across each pixel, convolved by brute force.
    y, x = ((np.arange(8 * count) + 0.5) / 8 - middle for count, middle in ((140, 70), (130, 60)))
    shape = np.hypot(np.maximum(abs(y)[:, None] - 40 + radius, 0), np.maximum(abs(x) - 50 + radius, 0)) <= radius
    down, across = (np.exp(-((axis.reshape(-1, 8).mean(1)[:, None] - axis) ** 2) / 72) for axis in (y, x))
    assert most_difference(ours, np.round(255 * down @ shape @ across.T / (64 * 72 * np.pi))) <= 2


def test_faint_layers_add_up():
    scene = card(["0 0 0 40px rgb(0 0 0 / 0.001)"] * 500, ground="white", quality="draft")
    assert frame(scene)[90, 40, 0] == round(255 * 0.999**500)


def test_zoom_and_viewport_scale_all_lengths():
    doubled = frame(card("8px 12px 20px 4px #0008", 120, 80, 24))
    for scale in ({"zoom": 2}, {"viewport": "120x50"}):
        assert np.array_equal(frame(card("4px 6px 10px 2px #0008", 60, 40, 12, **scale)), doubled)


def test_a_keyframed_box_grows_by_output_pixels():
    scene = card("none", 4, 4, 0, "black", zoom=20, keyframe=[{"at": 1, "params": {"box": "5x4"}}])
    assert [(frame(scene, time)[90] == 0).all(axis=1).sum() for time in (0, 0.3, 1)] == [80, 86, 100]


def test_a_transparent_shadow_keeps_its_colour():
    pixels = frame(card("0 0 0 20px #ff000080", transparent=True))
    assert [pixels[90, x].tolist() for x in (10, 50, 120)] == [[0, 0, 0, 0], [255, 0, 0, 128], [255] * 4]


@pytest.mark.parametrize(
    "css",
    [
        "0 4px 8px -2px rgba(0, 0, 0, 0.2), inset 0 0 0 16px red",
        "box-shadow: 0 4px 8px -2px #0003, inset 0 0 0 16px #F00;",
        "BOX-SHADOW:0 4PX 8PX -2PX RGB(0 0 0 / 20%),0 0 0 1REM RED INSET",
        "rgba(0, 0, 0, 0.2) 0px 4px 8px -2px, rgb(255, 0, 0) 0px 0px 0px 16px inset",
        "box-shadow:\r\n\t0 .25rem .5rem -.125rem rgb(0 0 0 / 0.2),\r\n\tinset red 0 0 0 1em;\r\n",
        "/* card, raised */ 0 3pt 8px -2px hsl(0deg 0% 0% / 0.2), inset 0 0 0 16px red !important;",
        ".card:hover, a { -webkit-box-shadow: 0 4px 8px -2px #0003, inset 0 0 0 16px red;"
        " box-shadow: 0 4px 8px -2px #0003, inset 0 0 0 16px red }",
        "0 calc(2px * 2) max(8px, 1pt) -2px #0003, inset 0 0 0 16px color-mix(in srgb, red, red)",
        "--shadow-md: 0 4px 8px -2px #0003, inset 0 0 0 16px red;",
        "\ufeff0\u00a04px\u00a08px \u22122px #0003, inset 0 0 0 16px red",
        ["0 4px 8px -2px #0003", "inset 0 0 0 16px red"],
    ],
)
def test_equivalent_css_gives_the_same_shadows(css):
    expected = (Shadow(0, 4, 8, -2, Color(0, 0, 0, 0.2)), Shadow(0, 0, 0, 16, Color(1, 0, 0), inset=True))
    assert card(css).params.shadows == expected


def test_the_blur_of_a_filter_is_its_sigma():
    assert card("filter: drop-shadow(1px 2px 3px red);").params == card("1px 2px 6px red").params


CHAIN = [(20, 0, 0, "red"), (0, 20, 3, "#00f9"), (-10, -8, 9, "black")]  # x, y, sigma and colour
CHAIN_CSS = "filter: " + " ".join(f"drop-shadow({x}px {y}px {sigma}px {color})" for x, y, sigma, color in CHAIN)


@pytest.mark.parametrize("fill", ["white", "#fff8"])
def test_each_filter_of_a_chain_is_cast_by_the_shadows_before_it(fill):
    """The reference is an exact convolution, because Chromium only approximates a Gaussian."""
    image = np.zeros((180, 240, 4))
    image[60:120, 70:170] = Color.parse(fill).premultiplied
    for x, y, sigma, color in CHAIN:
        offsets = (np.subtract.outer(range(side), range(side)) for side in (180, 240))
        down, across = (np.exp(-0.5 * (offset / max(sigma, 0.01)) ** 2) for offset in offsets)
        alpha = np.roll(down @ image[..., 3] @ across / down[90].sum() ** 2, (y, x), (0, 1))
        image += (1 - image[..., 3:]) * alpha[..., None] * Color.parse(color).premultiplied
    expected = np.round(255 * (image[..., :3] + (1 - image[..., 3:]) * Color.parse("#dde").rgb))
    scene = card(CHAIN_CSS, 100, 60, 0, fill)
    for ours in (frame(scene), frame(scene, tile=(100, 62)), frame(scene.replace(supersample=2))):
        assert worst_patch(ours, expected) <= 2


def test_a_chain_of_filters_matches_chromium_as_a_picture_and_as_a_page(chromium, tmp_path):
    page = chromium(f"none; {CHAIN_CSS}", 100, 60, 12, "white")
    theirs, scene = screenshot(page), card(CHAIN_CSS, 100, 60)
    assert mean_difference(frame(scene), theirs) <= 1
    render(scene, tmp_path / "a.html")
    page.set_content((tmp_path / "a.html").read_text())
    assert most_difference(screenshot(page), theirs) <= 1


@pytest.mark.parametrize(
    ("css", "named"),
    [
        ("0 4px 12 black", "'12' needs a unit: 12px"),
        ("0 0 red, 0 2vw red", "shadow 2, '0 2vw red': '2vw' is not a length in one of px"),
        ("0 10% red", "'10%' is not a length in one of"),
        ("0 0 -4px red", "blur cannot be negative"),
        ("0 0 4px blak", "'blak' is not a CSS colour"),
        ("0 0 4px rgb(var(--ink) / 0.1)", "var() has no value here"),
        ("var(--shadow)", "var() has no value here"),
        ("0 0 red 0 4px blue", "Is a comma missing?"),
        ("4px red", "an x and a y offset"),
        ("0 0 red,", "shadow 2 is empty"),
        ("0 0 red)", "')'"),
        ("box-shadow: 0 0 red; border-radius: 4px", "'border-radius' is not a shadow property"),
        ("box-shadow: 0 0 red; box-shadow: 0 4px blue", "Join them with commas"),
        ("a { box-shadow: 0 0 red } b { box-shadow: 0 4px blue }", "one rule"),
        ("0 1e9px red", "past the limit"),
        ("0 0 " + "rgb(" * 5000, "nested"),
        ("0 0 red, " * 300_000, "the limit is 2000000"),
        (" ", "is empty"),
        (4, "must be CSS text"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_the_error_for_invalid_css_names_the_cause(css, named):
    with pytest.raises(InputError, match=r"^css: ") as raised:
        card(css)
    assert named in str(raised.value)


def test_a_radius_may_have_its_unit():
    assert [card("none", radius=radius).params.radius for radius in ("12px", "0.75rem", "12")] == [12] * 3


def test_parsed_shadows_survive_pickling_and_replacing():
    scene = card(SMOOTH)
    assert pickle.loads(pickle.dumps(scene)).replace(zoom=2).params.css == scene.params.css
