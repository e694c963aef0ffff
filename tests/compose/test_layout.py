"""Lengths, anchors, stacks and the styles of a box. Chromium draws the same layouts as the reference."""

import base64
import gc
import json
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from film_support import away_from_edges, data_url, fill, film, ink_box, picture, screenshot, text
from lightrender import InputError, Renderer, build_scene, load_scene, render
from lightrender.media.text import font_file
from PIL import Image
from support import frame, most_difference, schema_validator, tab_of

SIZE = 320, 200
TITLE = "Notes on the analytical engine, and on what it might do"
RESET = "<style>* { box-sizing: border-box; min-width: 0; min-height: 0; flex: none } img { display: block }</style>"


def scene_of(*layers, **settings):
    return film(*layers, **{"size": SIZE} | settings)


def boxes(layer, left=0, top=0):
    """The boxes of all the layer's descendants in the frame, in the order of a page's elements."""
    found = []
    for child in layer.layers:
        x, y, width, height = child.box
        found += [(left + x, top + y, width, height), *boxes(child, left + x, top + y)]
    return found


def div(style, *children):
    return f'<div style="{style}">{"".join(children)}</div>'


def flex(direction, style, *children):
    return div(
        f"display: flex; flex-direction: {direction}; align-items: center; justify-content: center; {style}", *children
    )


def page(*children):
    font = base64.b64encode(font_file("sans").read_bytes()).decode()
    face = f"<style>@font-face {{ font-family: own; src: url(data:font/ttf;base64,{font}) }}</style>"
    style = "position: absolute; inset: 0; display: grid; place-content: center; font: 1px/1.2 own"
    return f'{RESET}{face}<main style="{style}; text-rendering: geometricPrecision">{"".join(children)}</main>'


def words(word, font_size, params=None, **keys):
    return text(word, {"font_size": font_size, **(params or {})}, **{"height": "auto"} | keys)


def square(side="20px", color="white", **keys):
    return fill(color, width=side, height=side, **keys)


def assert_boxes_match(browser, layer, html):
    tab = tab_of(browser, SIZE)
    tab.set_content(f'<body style="margin: 0">{page(html)}')
    expected = tab.evaluate(
        """async () => {
            await document.fonts.load("9px own");
            return [...document.querySelectorAll("main *")].map(one => one.getBoundingClientRect())
                .map(box => [box.left, box.top, box.right, box.bottom]);
        }"""
    )
    actual = [(x, y, x + width, y + height) for x, y, width, height in boxes(scene_of(layer).tree())]
    assert np.array(actual) == pytest.approx(np.array(expected), abs=1)


@pytest.mark.parametrize("direction", ["row", "column"])
@pytest.mark.parametrize(
    ("align", "justify"),
    [
        ("start", "end"),
        ("end", "start"),
        ("center", "space-between"),
        ("stretch", "space-around"),
        ("end", "space-evenly"),
    ],
)
def test_a_stack_aligns_its_layers_as_flexbox_does(browser, direction, align, justify):
    keys = {"width": 0.9, "height": "85vh", "gap": "2.7vmin", "padding": "3px 4vw 9px", "border": "3.5px solid red"}
    layers = [square("11vmin"), fill("red", width=0.25, height=0.2), words("Ada", "9vmin", width="auto")]
    assert_boxes_match(
        browser,
        {"stack": direction, "align_items": align, "justify": justify, "layer": layers, **keys},
        flex(
            direction,
            f"width: 90vw; height: 85vh; gap: 2.7vmin; padding: 3px 4vw 9px; border: 3.5px solid red; "
            f"align-items: {align}; justify-content: {justify}",
            div("width: 11vmin; height: 11vmin"),
            div("width: 25%; height: 20%"),
            div("font-size: 9vmin", "Ada"),
        ),
    )


LAYOUTS = {
    "a card that fits its text": (
        {
            **{"stack": "column", "gap": "3vmin", "width": 0.8, "height": "auto", "padding": "5px"},
            "layer": [fill("red", height="30vmin", aspect=1), words("Ada", "8vmin"), words(TITLE, "7vmin")],
        },
        flex(
            "column",
            "gap: 3vmin; width: 80vw; padding: 5px",
            div("height: 30vmin; aspect-ratio: 1"),
            div("width: 100%; font-size: 8vmin", "Ada"),
            div("width: 100%; font-size: 7vmin", TITLE),
        ),
    ),
    "a column that takes the rest of a row": (
        {
            **{"stack": "row", "gap": "10px", "width": 0.9, "height": "auto"},
            "layer": [
                fill("red", width="4px"),
                fill("red", width=0.2, aspect="3/4"),
                {
                    "stack": "column",
                    "height": "auto",
                    "layer": [words("Ada", "20px"), words(TITLE, "13px", padding="4px")],
                },
            ],
        },
        flex(
            "row",
            "gap: 10px; width: 90vw",
            div("width: 4px; align-self: stretch"),
            div("width: 20%; aspect-ratio: 3/4"),
            flex(
                "column",
                "flex: 1",
                div("width: 100%; font-size: 20px", "Ada"),
                div("width: 100%; font-size: 13px; padding: 4px", TITLE),
            ),
        ),
    ),
    "a badge that fits its content both ways": (
        {
            **{"stack": "row", "gap": "6px", "width": "auto", "height": "auto", "padding": "6px 12px"},
            "layer": [square("12px"), words("New release", "18px", width="auto")],
        },
        flex(
            "row",
            "gap: 6px; padding: 6px 12px",
            div("width: 12px; height: 12px"),
            div("font-size: 18px", "New release"),
        ),
    ),
    "halves that make room for a gap": (
        {"stack": "row", "gap": "9px", "layer": [fill("red", width=0.5), fill("red", width=0.5)]},
        flex("row", "gap: 9px; width: 100vw; height: 100vh", *[div("flex: 0 1 50%; height: 100%")] * 2),
    ),
    "stacks that fit their text until they reach the frame's edge": (
        {
            **{"stack": "column", "width": "auto", "height": "auto", "padding": "8px"},
            "layer": [
                words("Ada", "14px"),
                {
                    "stack": "row",
                    "width": "auto",
                    "height": "auto",
                    "layer": [square(), words(TITLE, "16px", width="auto")],
                },
                words(TITLE, "15px", width="auto"),
            ],
        },
        flex(
            "column",
            "padding: 8px; max-width: 100vw",
            div("align-self: stretch; font-size: 14px", "Ada"),
            flex("row", "", div("width: 20px; height: 20px"), div("flex: 0 1 auto; font-size: 16px", TITLE)),
            div("font-size: 15px", TITLE),
        ),
    ),
    "text that wraps beside a picture": (
        {
            **{"stack": "row", "width": "200px", "height": "auto"},
            "layer": [square("50px"), words(TITLE, "14px", width="auto")],
        },
        flex("row", "width: 200px", div("width: 50px; height: 50px"), div("flex: 0 1 auto; font-size: 14px", TITLE)),
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_automatic_sizes_match_flexbox(browser, name):
    assert_boxes_match(browser, *LAYOUTS[name])


def assert_looks_the_same(browser, layer, style, *children, levels=3):
    """Sharp edges must agree within a pixel, and everything else within a few levels."""
    actual = frame(scene_of(fill("#cde"), layer)).astype(int)
    body = RESET + div("position: absolute; inset: 0; background: #cde", div(f"position: absolute; {style}", *children))
    expected = screenshot(browser, body, SIZE)
    smooth = away_from_edges(expected, step=24, reach=0)
    assert np.abs(actual - expected)[smooth].max() <= levels
    nearby = np.lib.stride_tricks.sliding_window_view(
        np.pad(expected, ((1, 1), (1, 1), (0, 0)), "edge"), (3, 3), (0, 1)
    )
    assert (actual <= nearby.max(axis=(3, 4)).astype(int) + 32).all()
    assert (actual >= nearby.min(axis=(3, 4)).astype(int) - 32).all()


BOX, CSS_BOX = {"width": "120px", "height": "80px"}, "left: 100px; top: 60px; width: 120px; height: 80px;"


@pytest.mark.parametrize(("anchor", "shift"), [("top-left", "0 0"), ("right", "-100% -50%"), ("bottom", "-50% -100%")])
def test_the_anchor_is_the_point_that_x_and_y_place(browser, anchor, shift):
    layer = fill("red", x="calc(100% - 41vw)", y=0.53, anchor=anchor, **BOX)
    assert_looks_the_same(browser, layer, f"{CSS_BOX} left: 59%; top: 53%; translate: {shift}; background: red")


@pytest.mark.parametrize(("origin", "css"), [("top-left", "top left"), ([0.8, 0.25], "80% 25%"), ("bottom", "bottom")])
def test_scale_and_rotate_turn_about_the_origin(browser, origin, css):
    layer = fill("red", origin=origin, scale=1.2, rotate=20, **BOX)
    style = f"{CSS_BOX} background: red; transform-origin: {css}; scale: 1.2; rotate: 20deg"
    assert_looks_the_same(browser, layer, style, levels=24)


@pytest.mark.parametrize(
    "style",
    [
        {"background": "linear-gradient(to right, navy, teal)", "radius": "20px"},
        {"background": "white", "border": "3vmin solid #f008", "radius": "30px"},
        {"border": "4px solid navy"},
        {"background": "white", "shadow": "0 4vmin 8vmin #0008"},
        {"background": "white", "radius": "16px", "shadow": "8px 12px 16px -4px red, 0 0 0 6px navy"},
        {"background": "white", "shadow": "14px 6px 12px black", "opacity": 0.6, "rotate": 90},
    ],
    ids=str,
)
def test_backgrounds_borders_and_shadows_match_css(browser, style):
    names = {"radius": "border-radius", "shadow": "box-shadow"}
    css = ";".join(f"{names.get(key, key)}: {value}{'deg' * (key == 'rotate')}" for key, value in style.items())
    assert_looks_the_same(browser, style | BOX | {"layer": []}, CSS_BOX + css, levels=12 if "radius" in style else 6)


@pytest.fixture
def cross(tmp_path):
    image = Image.new("RGBA", (60, 30))
    image.paste("red", (0, 10, 60, 20))
    image.paste("red", (25, 0, 35, 30))
    image.save(tmp_path / "cross.png")
    return tmp_path / "cross.png"


def test_a_shadow_follows_the_alpha_and_padding_insets_the_effect(browser, cross):
    layer = picture(cross, width="80px", height="40px", padding="2px 4px 8px 16px", shadow="6px 9px 8px black")
    style = "left: 120px; top: 80px; padding: 2px 4px 8px 16px; filter: drop-shadow(6px 9px 4px black)"
    assert_looks_the_same(browser, layer, style, f'<img src="{data_url(cross)}">', levels=8)


@pytest.mark.parametrize(
    ("keys", "size"),
    [
        ({"height": "30vmin", "aspect": 1}, (60, 60)),
        ({"width": 0.5, "aspect": "16:10"}, (160, 100)),
        ({"aspect": 1}, (200, 200)),
        ({"width": 0.25, "height": 0.9, "aspect": 2}, (80, 40)),
        ({"width": "min(50vw, 40vh)", "height": "10 px"}, (80, 10)),
        ({"width": "auto", "height": "auto"}, (60, 30)),
        ({"width": 0.5, "height": "auto"}, (160, 80)),
        ({"width": "auto", "height": "50px", "padding": "10px"}, (80, 50)),
    ],
    ids=str,
)
def test_the_size_of_a_pictures_box(cross, keys, size):
    assert scene_of(picture(cross, **keys)).tree().layers[0].size == size


def test_px_counts_from_the_size_of_the_preset_that_uses_it(tmp_path):
    card = {"size": "400x200", "layer": [square("40px", keyframe=[{"at": 1, "x": "100px"}])]}
    (tmp_path / "card.json").write_text(json.dumps(card))
    assert ink_box(frame(load_scene(tmp_path / "card.json"), 1)) == (80, 80, 120, 120)
    assert ink_box(frame(load_scene(tmp_path / "card.json", size="200x100"), 1)) == (40, 40, 60, 60)
    assert ink_box(frame(film({"preset": str(tmp_path / "card.json")}, size="200x100"), 1)) == (40, 40, 60, 60)


def test_a_font_size_with_a_unit_does_not_depend_on_the_box():
    drawn = [frame(scene_of(words("H", "20vmin", height=height))) for height in (0.4, 1, "auto")]
    drawn.append(frame(build_scene("text", word="H", font_size="40px", size=SIZE)))
    assert {np.ptp(ink_box(pixels)[1::2]) for pixels in drawn} == {28}  # the font's capitals are 0.71 em tall


def column(title, params=None, **keys):
    layers = [square("40px"), words("Ada", "24px", {"min_font_size": "24px"}), words(title, "20px", params)]
    return scene_of({"stack": "column", "gap": "6px", "width": 0.7, "height": "auto", "layer": layers, **keys})


def font_sizes(scene):
    return [one.params.font_size * one.size.height for one in scene.tree().walk() if one.effect == "text"]


def test_text_shrinks_only_as_far_as_the_stack_needs():
    assert font_sizes(column(TITLE)) == pytest.approx([24, 20])
    scene = column(TITLE * 4)
    name, title = font_sizes(scene)
    assert name == pytest.approx(24)
    assert 12 < title < 18
    assert 180 < scene.tree().layers[0].size.height <= 200
    _, top, _, bottom = ink_box(frame(scene))
    assert top >= 0
    assert bottom < 200


def test_a_stack_grows_from_its_anchor_only_as_far_as_its_parents_edge():
    _, top, _, height = column(TITLE * 2, anchor="top", y=0.3).tree().layers[0].box
    assert top == 60
    assert top + height <= 200


def test_one_long_word_shrinks_no_other_text():
    layers = [words("Ada", "24px"), words("Donaudampfschifffahrtsgesellschaft", "24px")]
    name, title = font_sizes(scene_of({"stack": "column", "height": "auto", "layer": layers}))
    assert name == pytest.approx(24)
    assert 12 < title < 22


@pytest.mark.parametrize(
    ("build", "place"),
    [
        (lambda: column(TITLE * 12), "layer 1, layer 3: "),
        (lambda: column("x" * 80), "layer 1, layer 3: "),
        (lambda: column(TITLE * 4, {"min_font_size": "19px"}), "layer 1, layer 3: "),
        (lambda: scene_of(text(TITLE, {"min_font_size": "20px"}, width=0.3, height=0.3)), "layer 1: "),
        (lambda: build_scene("text", word=TITLE * 9, min_font_size="30px", size=SIZE), ""),
    ],
)
def test_text_that_cannot_fit_is_an_error(build, place):
    with pytest.raises(InputError, match=f"^{place}the text does not fit, even at its min_font_size"):
        frame(build())


def test_min_font_size_does_not_change_text_that_fits():
    plain, limited = (
        frame(scene_of(text(TITLE, {"font_size": 0.3, "align": "left", **more}, width=0.7)))
        for more in ({}, {"min_font_size": "9px"})
    )
    assert most_difference(plain, limited) == 0


def test_a_hidden_layer_and_a_stack_of_hidden_layers_leave_no_gap():
    empty = {"stack": "row", "height": "auto", "padding": "5px", "layer": [square(hidden=True)]}
    stack = {"stack": "column", "gap": "10px", "layer": [square(), square(hidden=True), empty, square()]}
    assert ink_box(frame(scene_of(stack))) == (150, 75, 170, 125)


@pytest.mark.parametrize("own_keys", [{}, {"enter": "fade"}])
def test_a_bare_stack_does_not_cut_the_shadows_and_movement_of_its_layers(own_keys):
    keys = {"shadow": "0 0 12px red", "keyframe": [{"at": 1, "x": "30px", "scale": 2}]}
    stacked = {"stack": "row", "width": "auto", "height": "auto", "layer": [square(**keys)], **own_keys}
    alone = square(**keys | {"keyframe": [{"at": 1, "x": "190px", "scale": 2}]})
    assert most_difference(*(frame(scene_of(fill("#222"), layer), 1) for layer in (stacked, alone))) <= 2


def test_an_empty_variable_leaves_no_gap():
    stack = {"stack": "column", "gap": "10px", "layer": [square(), words("{{ role }}", "20px"), square()]}
    assert ink_box(frame(scene_of(stack, vars={"role": ""}))) == (150, 75, 170, 125)


def test_an_expression_moves_a_layer_from_its_anchor():
    assert ink_box(frame(scene_of(square(anchor="left", x="{{ t / 4 }}")), 1)) == (80, 90, 100, 110)
    assert ink_box(frame(scene_of(square(anchor="left", x="{{ 25 * t }}vw")), 1)) == (80, 90, 100, 110)


@pytest.mark.parametrize("size", ["320x180", "180x180", "180x320"])
@pytest.mark.parametrize("title", ["Hello", (TITLE * 4)[:200], "بناء أنظمة **موزعة** على نطاق واسع " * 4, ""])
def test_the_speaker_cards_parts_neither_overlap_nor_leave_the_frame(cross, size, title):
    scene = load_scene("film/speaker-card", size=size, vars={"title": title, "role": TITLE * 2, "photo": str(cross)})
    tree = scene.tree()
    covered = np.zeros(scene.size[::-1], int)
    for layer, (x, y, width, height) in zip(list(tree.walk())[1:], boxes(tree), strict=True):
        assert not layer.placement.problem
        if layer.effect:
            assert 0 < x < x + width < scene.size.width
            assert 0 < y < y + height < scene.size.height
            covered[y : y + height, x : x + width] += 1
    assert covered.max() == 1


def test_text_in_a_box_of_a_given_height_shrinks_no_other_text():
    layers = [words("Ada", "24px"), words(TITLE * 3, "30px", height=1)]
    assert font_sizes(scene_of({"stack": "column", "layer": layers}))[0] == pytest.approx(24)


def test_words_enter_one_by_one_inside_padding():
    keys = {"enter": "words", "enter_seconds": 2, "at": 1, "speed": 2}
    padded = text("a b c", {"color": "white"}, padding="20px", **keys)
    plain = text("a b c", {"color": "white"}, width="280px", height="160px", **keys)
    first, second = (frame(scene_of(fill("black"), layer), 1.8) for layer in (padded, plain))
    assert first.max() > 200
    assert most_difference(first, second) <= 1


def test_text_chooses_a_colour_that_shows_on_its_background():
    pixels = frame(scene_of(words("H", "60px", width="auto", padding="10px", background="white")))
    left, top, right, bottom = ink_box(pixels)
    assert pixels[top:bottom, left:right].min() < 60


def test_a_filter_with_a_background_still_redraws_what_lies_beneath():
    glass = {"effect": "blur", "background": "#f004", "border": "2px solid blue", **BOX}
    tinted = {"effect": "blur", "layer": [fill("#f004")], **BOX}
    styled, plain = (frame(scene_of(fill("black"), square(), layer)) for layer in (glass, tinted))
    assert most_difference(styled[62:138, 102:218], plain[62:138, 102:218]) <= 1
    assert styled[60, 160].tolist() == [0, 0, 255]


def zooming(origin="pointer", **settings):
    marker = square("4px", x=0.8, y=0.25)
    return scene_of({"layer": [marker], "origin": origin, "keyframe": [{"at": 2, "scale": 3}]}, **settings)


@pytest.mark.parametrize(
    "script",
    [
        {"pointer": [{"at": 0, "x": 0.2, "y": 0.9}, {"at": 1, "x": 0.8, "y": 0.25}]},
        {"tap": [{"at": 0.5, "x": 0.1, "y": 0.1}, {"at": 2, "x": 0.8, "y": 0.25}]},
    ],
    ids=["pointer", "taps"],
)
def test_a_zoom_about_the_pointer_keeps_the_click_in_place_and_moves_smoothly(script):
    scene = zooming(**script)
    assert ink_box(frame(scene, 2)) == (250, 44, 262, 56)
    [layer] = scene.tree().layers
    path = np.array([layer.pivot_at(time) for time in np.arange(0, 3, 1 / 120)])
    assert np.abs(np.diff(path, 2)).max() < 0.25
    assert layer.pivot_at(2) == pytest.approx(96 - 50j)


@pytest.mark.parametrize("keys", [{"click_zoom": 2}, {"origin": "pointer", "scale": 2}], ids=str)
def test_taps_that_only_move_a_box_are_not_reported_as_unused(keys, tmp_path, caplog):
    render(scene_of(square("4px", **keys), tap=[{"at": 1, "x": 0.5, "y": 0.5}]), tmp_path / "a.png")
    assert "does not respond" not in caplog.text


def test_click_zoom_closes_in_on_each_click_and_stays_in_between_close_ones():
    taps = [{"at": at, "x": 0.8, "y": 0.25} for at in (1, 3, 8)]
    scene = scene_of({"layer": [square("4px", x=0.8, y=0.25)], "click_zoom": 3}, tap=taps)
    far, near = (254, 48, 258, 52), (250, 44, 262, 56)
    assert [ink_box(frame(scene, time)) for time in (0, 1, 2.2, 3, 6, 8, 10)] == [far, near, near, near, far, near, far]
    own = {"layer": [square("4px", x=0.6, y=0.9)], "click_zoom": 3, "tap": [{"at": 1, "x": 0.6, "y": 0.9}]}
    assert ink_box(frame(scene_of(own), 1)) == (154, 134, 166, 146)  # centred, as far as the bottom edge allows
    with pytest.raises(InputError, match="click_zoom cannot be combined"):
        scene_of(square("4px", click_zoom=2, scale="{{ 1 + t }}")).tree()


def test_a_group_that_is_no_stack_cannot_have_an_automatic_size():
    with pytest.raises(InputError, match="layer 1: only a stack"):
        scene_of({"layer": [square("4px")], "height": "auto"}).tree()


def test_the_origin_can_be_keyframed():
    layer = square("40px", scale=2, origin="top-left", keyframe=[{"at": 2, "origin": "bottom right"}])
    corners = [ink_box(frame(scene_of(layer), time))[:2] for time in (0, 1, 2)]
    assert corners == [(140, 80), (120, 60), (100, 40)]


def test_a_layer_in_a_stack_gets_the_pointer_in_its_own_box():
    stack = {"stack": "row", "padding": "0 0 0 120px", "layer": [fill("red"), fill("red", origin="left", scale=2)]}
    tree = scene_of(stack, tap=[{"at": 1, "x": 270 / 320, "y": 0.5}]).tree()
    assert [layer.input.taps[0].x for layer in tree.layers[0].layers] == pytest.approx([1.5, 0.25])


CARD = {
    **{"stack": "column", "width": 0.6, "height": "auto", "padding": "6vmin", "gap": "2vmin", "rotate": 5},
    **{"background": "#fff", "border": "2px solid red", "radius": "12px", "shadow": "0 6px 30px 2px #0f0c"},
    "layer": [fill("blue", height="20vmin", aspect=1, radius=0.5), words("Ada", "12vmin", shadow="2px 2px 3px red")],
}


@pytest.mark.parametrize("transparent", [False, True])
def test_a_styled_card_is_the_same_in_tiles(transparent):
    scene = scene_of(CARD, transparent=transparent)
    whole, tiled = frame(scene).astype(int), frame(scene, tile=(64, 48)).astype(int)
    if transparent:
        assert whole[0, 0, 3] == 0
        whole, tiled = (pixels[..., :3] * pixels[..., 3:] // 255 for pixels in (whole, tiled))
    assert most_difference(whole, tiled) <= 2


def test_a_shadow_follows_its_layer_when_the_picture_changes():
    layer = text("H", {"color": "white"}, shadow="9px 9px 4px red", keyframe=[{"at": 1, "params": {"color": "#fff0"}}])
    with Renderer(scene_of(layer)) as renderer:
        assert renderer.frame(0).max() == 255
        assert renderer.frame(1).max() == 0


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"padding": 20}, "padding: '20' needs a unit"),
        ({"padding": "1px 2px 3px 4px 5px"}, "padding: must be from one to four lengths"),
        ({"width": "-5vw"}, "width: must be more than 0"),
        ({"width": "5vmin 3px"}, "width: .* is not a length"),
        ({"height": "1e9px"}, "height: .* is past the limit"),
        ({"border": "2px dashed red"}, "border: 'dashed' is not supported"),
        ({"border": "2px"}, "border: must be a width and a colour"),
        ({"shadow": "inset 0 0 2px red"}, "shadow: cannot be inset"),
        ({"shadow": "0 4 red"}, "shadow: .*needs a unit"),
        ({"background": "redd"}, "background: 'redd' is not a CSS colour"),
        ({"origin": "middle"}, "origin: must be pointer"),
        ({"aspect": "16/0"}, "aspect: must be a number"),
    ],
    ids=str,
)
def test_a_wrong_value_is_an_error_that_names_its_key(keys, message):
    with pytest.raises(InputError, match=f"layer 1: {message}"):
        scene_of(fill("red", **keys))


def test_the_schema_accepts_the_keys():
    moving = {"origin": [0.2, 0.3], "aspect": "16/9", "keyframe": [{"at": 1, "origin": "pointer", "x": "3vw"}]}
    schema_validator().validate({"layer": [CARD | moving]})


def test_laying_out_again_and_again_uses_no_more_memory():
    scene = column(TITLE * 4)
    scene.tree()
    tracemalloc.start()
    try:
        for _ in range(20):
            scene.tree()
        gc.collect()
        assert tracemalloc.get_traced_memory()[0] < 100_000
    finally:
        tracemalloc.stop()


def test_in_a_batch_text_that_cannot_fit_fails_only_its_own_job(cli, tmp_path):
    rows = [{"name": "long", "title": "x" * 150}, {"name": "short", "title": "Hello"}]
    cards = {"preset": "film/speaker-card", "size": "96x54", "outputs": ["{name}.png"], "matrix": {"rows": rows}}
    (tmp_path / "cards.json").write_text(json.dumps(cards))
    result = cli("batch", "cards.json", "--out", "out", "--json")
    assert result.status == 1
    long, short = result.json["jobs"]
    assert "layer 1, layer 2: the text does not fit" in long["error"]
    assert short["status"] == "drawn"


def test_only_a_scene_that_needs_the_layout_engine_loads_it():
    code = """import logging, sys, lightrender
for keys in ({"width": "9vmin", "padding": "1px"}, {"stack": "row"}):
    lightrender.build_scene(layer=[{"effect": "fill", **keys}]).tree()
    print("stretchable" in sys.modules, logging.root.handlers)"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).splitlines() == ["False []", "True []"]
