"""On a page, outline and gradient answer a visitor as they answer a timeline offline, and keep time for days."""

import pytest
from lightrender import Renderer, build_scene
from live_support import MIN_PSNR, live, live_psnr

SIZE = (192, 108)
LATE = 3 * 86400 + 0.3
half_floats = pytest.mark.parametrize("half_floats", [False, True], ids=["all extensions", "half floats"])


def scene_of(effect, **settings):
    return build_scene(effect, size=f"{SIZE[0]}x{SIZE[1]}", **settings)


@half_floats
def test_a_click_and_a_message_go_round_a_word(browser, tmp_path, half_floats):
    tap, message = {"at": 3.5, "x": 0.25, "y": 0.5}, {"at": 4, "duration": 2, "direction": "left"}
    word = {"word": "Go", "fill": 0.5, "lap_seconds": 7, "look": "siri"}
    with (
        Renderer(scene_of("outline", **word, tap=[tap], message=[message])) as renderer,
        live(browser, tmp_path, scene_of("outline", **word), half_floats=half_floats) as page,
    ):
        untouched = page.frame(4.9)
        page.frame(tap["at"])
        page.page.mouse.click(tap["x"] * SIZE[0], tap["y"] * SIZE[1])
        page.run("element.seek(argument.at); element.send(argument)", message)
        scores = {time: live_psnr(page.frame(time), renderer.frame(time)) for time in (4.1, 4.9, LATE)}
        assert live_psnr(untouched, renderer.frame(4.9)) < MIN_PSNR
    assert min(scores.values()) >= MIN_PSNR, scores


@half_floats
def test_the_gradient_leans_towards_a_visitor(browser, tmp_path, half_floats):
    trace = [{"at": 0.2 + step / 10, "x": 0.875 - step / 16, "y": 0.25} for step in range(6)]
    with (
        Renderer(scene_of("gradient")) as alone,
        Renderer(scene_of("gradient", pointer=trace)) as visited,
        live(browser, tmp_path, scene_of("gradient"), half_floats=half_floats) as page,
    ):
        assert live_psnr(page.frame(LATE), alone.frame(LATE)) >= MIN_PSNR
        page.replay(trace, SIZE)
        assert live_psnr(page.frame(0.7), visited.frame(0.7)) >= MIN_PSNR
        assert live_psnr(page.frame(0.7), alone.frame(0.7)) < MIN_PSNR


def test_the_gradients_keyframed_colours_play_and_then_hold(browser, tmp_path):
    keyframe = [{"at": 1, "ease": "ease-in-out", "params": {"colors": "navy, teal, #ffd70080"}}]
    scene = scene_of("gradient", keyframe=keyframe)
    with Renderer(scene) as renderer, live(browser, tmp_path, scene) as page:
        scores = {time: live_psnr(page.frame(time), renderer.frame(time)) for time in (0, 0.4, 1, LATE)}
    assert min(scores.values()) >= MIN_PSNR, scores
