"""Expressions of the time in live scenes, also long after the recording has ended."""

import pytest
from film_support import fill, film
from lightrender import InputError, build_scene, render
from live_support import MIN_PSNR, live, live_psnr
from support import frame


def test_periodic_values_repeat_while_linear_ones_run_on(browser, tmp_path):
    ground = fill("rgb({{ 255 * (t % 1) }} {{ t / 5 }} 90)")
    bar = fill("white", width=0.5, height=0.2, rotate="{{ 360 * t }}", x="{{ 0.5 + 0.2 * sin(tau * t) }}")
    scene = film(ground, bar, size="64x48", seconds=0.5)
    with live(browser, tmp_path, scene) as page:
        for time in (0.3, 1.2, 900.7):
            assert live_psnr(page.frame(time), frame(scene, time)) > MIN_PSNR


def test_a_value_that_never_repeats_plays_back_and_forth(browser, tmp_path):
    scene = build_scene("fill", color="{{ mix('navy', 'gold', 0.5 + 0.5 * noise(t / 3)) }}", size="16x16", seconds=1)
    with live(browser, tmp_path, scene) as page:
        for time, recorded in ((4, 4), (13, 9), (24, 4)):
            assert live_psnr(page.frame(time), frame(scene, recorded)) > MIN_PSNR


def test_a_trail_that_would_drift_away_from_its_formula_is_refused(tmp_path):
    scene = build_scene("raking-light", strength="{{ 0.2 + 0.1 * sin(tau * t) }}", size="32x24", seconds=0.2)
    with pytest.raises(InputError, match="only in a loop"):
        render(scene, tmp_path / "a.js")
