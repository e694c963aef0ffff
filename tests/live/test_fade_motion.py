"""fade-motion on a page answers a visitor as the offline render answers a timeline."""

import gzip

import pytest
from lightrender import Renderer, build_scene, render
from live_support import MIN_PSNR, half_lives, live, live_psnr
from support import ROOT

TRACE = [{"at": 0.2 + n / 16, "x": (20 + 24 * n) / 224, "y": (110 - n * n) / 126} for n in range(8)]
TRACE += [{"at": 1.2, "x": 188 / 224, "y": 61 / 126}, {"at": 1.2001, "away": True}]


def scene(**settings):
    return build_scene("fade-motion", **{"size": "224x126"} | settings)


@pytest.mark.parametrize("half_floats", [False, True], ids=["all extensions", "half floats"])
def test_a_visitor_takes_over_from_the_ghost_as_the_same_trace_does_offline(browser, tmp_path, half_floats):
    with (
        Renderer(scene(pointer=TRACE)) as traced,
        Renderer(scene()) as ghost,
        live(browser, tmp_path, scene(), half_floats=half_floats) as page,
    ):
        for keys, time in ((TRACE[:8], 0.7), (TRACE[8:], 1.3)):
            page.replay(keys, traced.scene.size)
            shown = page.frame(time)
            assert live_psnr(shown, traced.frame(time)) >= MIN_PSNR > live_psnr(shown, ghost.frame(time))


def test_the_pull_lasts_as_long_at_any_refresh_rate_as_offline(browser, tmp_path):
    visit = [{"at": 0.1, "x": 0.5, "y": 0.42}, {"at": 0.4, "x": 0.5, "y": 0.42}, {"at": 0.4001, "away": True}]
    settings, probe = {"ghost": False, "turbulence": 0, "seconds": 1}, (0.5, 0.75)
    expected, measured = half_lives(browser, tmp_path, scene(**settings), scene(pointer=visit, **settings), probe)
    assert expected > 0.1
    assert measured == pytest.approx([expected] * 3, abs=1 / 30)


@pytest.mark.parametrize(
    "settings",
    [
        {"seconds": 1},
        {"transparent": True, "logo": ROOT / "tests/logos/petals.svg", "logo_colors": True, "word": "Bloom"},
        {"palette": "amber, rust", "keyframe": [{"at": 0.8, "params": {"angle": 30, "softness": 0.3, "x": 0.4}}]},
    ],
    ids=["palettes", "lock-up", "keyframes"],
)
def test_it_still_matches_during_a_wash_after_three_days(browser, tmp_path, settings):
    endless = scene(**settings)
    with Renderer(endless) as renderer, live(browser, tmp_path, endless, half_floats=True) as page:
        for time in (0.1, 0.6, 2.2, 3 * 86400 + 0.17):
            assert live_psnr(page.frame(time), renderer.frame(time)) >= MIN_PSNR, time


def test_the_default_script_is_at_most_100_kb_gzipped(tmp_path):
    render(build_scene("fade-motion"), tmp_path / "hero.js")
    assert len(gzip.compress((tmp_path / "hero.js").read_bytes())) <= 100_000
