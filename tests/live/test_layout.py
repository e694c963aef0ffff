"""Stacks, styled boxes and origins look the same on a page as in a video."""

import pytest
from film_support import fill, film, picture, text
from live_support import MIN_PSNR, live, live_psnr
from support import ROOT, frame


def test_a_styled_stack_that_zooms_in_on_the_scripted_pointer(browser, tmp_path):
    badge = text("New", {"font_size": "9vmin"}, width="auto", height="auto", padding="4px", background="gold")
    card = {
        **{"stack": "column", "width": 0.6, "height": "auto", "padding": "6vmin", "gap": "3vmin", "radius": "9px"},
        **{"background": "linear-gradient(white, pink)", "border": "2px solid red", "shadow": "0 5px 14px #000a"},
        **{"origin": "pointer", "keyframe": [{"at": 0.5, "scale": 1}, {"at": 1, "scale": 1.5}]},
        "layer": [badge | {"enter": "rise", "shadow": "2px 2px 3px blue"}, fill("teal", height="20vmin", aspect=1)],
    }
    pointer = [{"at": 0.8, "x": 0.3, "y": 0.4}, {"at": 1.6, "x": 0.7, "y": 0.6}]
    scene = film(fill("#cde"), card, size="200x120", pointer=pointer)
    with live(browser, tmp_path, scene) as page:
        for time in (0.2, 0.8, 1.4, 1.8, 4):
            assert live_psnr(page.frame(time), frame(scene, time)) >= MIN_PSNR, time


@pytest.mark.parametrize("loop", [False, True], ids=["once", "loop"])
def test_a_window_zooms_in_on_the_scripted_clicks(browser, tmp_path, loop):
    taps = [{"at": 1, "x": 0.9, "y": 0.1}, {"at": 2, "x": 0.25, "y": 0.75}]
    window = picture(ROOT / "presets/outline/app.svg", width="auto", height=0.8, radius="4px", shadow="0 4px 9px #000a")
    window |= {"click_zoom": 1.8, "tap": taps, "layer": [{"effect": "outline", "radius": "4px"}]}
    scene = film({"effect": "gradient"}, window, size="200x120", seconds=4, loop=loop)
    with live(browser, tmp_path, scene) as page:
        scores = {time: live_psnr(page.frame(time), frame(scene, time)) for time in (0, 0.5, 1, 1.6, 2.4, 3.3, 3.9, 9)}
    assert min(scores.values()) >= MIN_PSNR, scores
