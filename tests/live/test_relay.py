"""On a page, relay answers clicks and `send()` as it answers a timeline's taps and messages offline."""

import pytest
from lightrender import Renderer, build_scene, check_timing
from live_support import MIN_PSNR, live, live_psnr

SIZE = (256, 144)
TAPS = [{"at": 0.2, "x": 0.25, "y": 0.5}, {"at": 0.5, "x": 0.75, "y": 0.25}]
# The last two retire the taps' fronts, and the slow one outlasts everything that the script could have foreseen.
MESSAGES = [
    {"at": 0.6, "duration": 50, "direction": "left"},
    {"at": 0.7, "duration": 1.5, "direction": "down"},
    {"at": 0.9, "duration": 0.8, "direction": "up"},
    {"at": 1.0, "duration": 2, "direction": "right"},
]


def relay(**settings):
    return build_scene("relay", size=f"{SIZE[0]}x{SIZE[1]}", ghost=False, **settings)


@pytest.mark.parametrize("half_floats", [False, True], ids=["all extensions", "half floats"])
def test_clicks_and_messages_match_the_offline_render(browser, tmp_path, half_floats):
    parts = {"look": "siri", "wires": True, "strip": True}
    late = 3 * 86400
    with (
        Renderer(relay(tap=TAPS, message=MESSAGES, **parts)) as renderer,
        live(browser, tmp_path, relay(**parts), half_floats=half_floats) as page,
    ):
        for tap in TAPS:
            page.frame(tap["at"])
            page.page.mouse.click(tap["x"] * SIZE[0], tap["y"] * SIZE[1])
        for message in MESSAGES:
            page.run("element.seek(argument.at); element.send(argument)", message)
        scores = {time: live_psnr(page.frame(time), renderer.frame(time)) for time in (1.1, 1.5, 2.1, 3.4, 42, late)}
        assert live_psnr(page.frame(late), renderer.frame(42)) < MIN_PSNR - 8
    assert min(scores.values()) >= MIN_PSNR, scores


def test_the_trails_half_life_is_the_same_at_every_refresh_rate(browser, tmp_path):
    scene = build_scene(
        "relay", size="64x36", seconds=1.5, message=[{"at": 0.1, "duration": 0.4}], line=0, glow=0, label=""
    )
    probe = (0.5, 0.5)
    expected = check_timing(scene, [30], probe).as_json()["rates"][0]["half_life_seconds"]
    with live(browser, tmp_path, scene) as page:
        measured = [page.half_life(scene, probe, rate) for rate in (30, 60, 144)]
    assert expected > 0.2
    assert measured == pytest.approx([expected] * 3, abs=1 / 30)


def test_with_reduced_motion_a_click_changes_nothing(browser, tmp_path):
    with Renderer(relay(reduced_motion=True)) as renderer, live(browser, tmp_path, relay()) as page:
        page.page.emulate_media(reduced_motion="reduce")
        page.frame(1)
        page.page.mouse.click(20, 20)
        assert live_psnr(page.frame(1.5), renderer.frame(0)) >= MIN_PSNR


def test_the_ghost_still_matches_after_three_days(browser, tmp_path):
    scene = relay(look="siri").replace(ghost=True)
    time = 18_515 * 14 + 7.3
    with Renderer(scene) as renderer, live(browser, tmp_path, scene) as page:
        assert live_psnr(page.frame(time), renderer.frame(time)) >= MIN_PSNR
