"""raking-light on a page answers a visitor as the offline render answers a timeline."""

import gzip

import numpy as np
import pytest
from lightrender import Renderer, build_scene, render
from live_support import MIN_PSNR, half_lives, live, live_psnr
from support import ROOT

BADGE = ROOT / "tests/logos/badge.svg"
# A curve, a flick and a rest, with a key for each mouse event.
TRACE = [{"at": 0.2 + n / 16, "x": (60 + 10 * n) / 224, "y": (40 + n * n) / 126} for n in range(8)]
TRACE += [{"at": 0.7, "x": 200 / 224, "y": 30 / 126}]


def scene(**settings):
    return build_scene("raking-light", **{"size": "224x126", "logo": BADGE, "ghost": False} | settings)


@pytest.mark.parametrize("half_floats", [False, True], ids=["all extensions", "half floats"])
def test_a_visitors_stroke_matches_the_same_trace_offline(browser, tmp_path, half_floats):
    with Renderer(scene(pointer=TRACE)) as renderer, live(browser, tmp_path, scene(), half_floats=half_floats) as page:
        asleep = renderer.frame(0)
        page.replay(TRACE, renderer.scene.size)
        for time in (0.8, 1.5):
            assert live_psnr(page.frame(time), renderer.frame(time)) >= MIN_PSNR > live_psnr(page.frame(time), asleep)


def test_the_trail_lasts_as_long_at_any_refresh_rate_as_offline(browser, tmp_path):
    stroke = [{"at": 0.1, "x": 0.3, "y": 0.5}, {"at": 0.5, "x": 0.7, "y": 0.5}]
    settings, probe = {"logo": None, "life_seconds": 1, "seconds": 1.5}, (0.55, 0.55)
    expected, measured = half_lives(browser, tmp_path, scene(**settings), scene(pointer=stroke, **settings), probe)
    assert expected > 0.2
    assert measured == pytest.approx([expected] * 3, abs=1 / 30)


def test_the_ghost_and_a_turning_light_still_match_after_three_days(browser, tmp_path):
    turning = scene(ghost=True, keyframe=[{"at": 1, "params": {"light_angle": 300, "brush": 0.2}}])
    with Renderer(turning) as renderer, live(browser, tmp_path, turning) as page:
        for time in (0.6, 3 * 86400 + 0.37):
            assert live_psnr(page.frame(time), renderer.frame(time)) >= MIN_PSNR


def test_with_reduced_motion_each_click_switches_the_light(browser, tmp_path):
    clicks = [1, 1.4, 200]  # the player forgets the details of old clicks, but must still count them
    offline = scene(reduced_motion=True, tap=[{"at": time} for time in clicks])
    with Renderer(offline) as renderer, live(browser, tmp_path, scene(), reduced_motion="reduce") as page:
        for time in clicks:
            page.frame(time)
            page.page.mouse.click(100, 60)
            assert live_psnr(page.frame(time + 0.35), renderer.frame(time + 0.35)) >= MIN_PSNR


def test_the_relief_survives_half_floats(browser, tmp_path):
    """Rounding shows as contour lines on the flat tops, which a small frame or a sleeping relief would hide."""
    awake = scene(size="640x640", awake=1, grain=0)
    with Renderer(awake) as renderer, live(browser, tmp_path, awake, half_floats=True) as page:
        shown, offline = page.frame(0)[..., :3], renderer.frame(0)
    assert np.percentile(np.abs(shown.astype(int) - offline), 99) <= 3


def test_with_a_logo_the_script_is_at_most_300_kb_gzipped(tmp_path):
    render(build_scene("raking-light", logo=BADGE), tmp_path / "hero.js")
    assert len(gzip.compress((tmp_path / "hero.js").read_bytes())) <= 300_000
