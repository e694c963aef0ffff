"""Stacks, styled boxes and origins look the same on a page as in a video."""

from film_support import fill, film, text
from live_support import MIN_PSNR, live, live_psnr
from support import frame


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
