import math

import numpy as np
import pytest
from film_support import fill, film, picture
from lightrender import build_scene
from support import SWIRL, frame, most_difference

HALVES = [fill("black"), fill("white", x=0.75, width=0.5)]
FILTERS = ["blur", "bloom", "grain", "halftone"]


def filtered(effect, layers, time=0, keys=None, **params):
    return frame(film(*layers, {"effect": effect, "params": params, **(keys or {})}), time).astype(float)


@pytest.mark.parametrize("sigma", [1.5, 3.9, 4.1, 9, 20])
def test_blur_is_a_gaussian(sigma):
    edge = [255 * (1 + math.erf((x + 0.5 - 80) / sigma / math.sqrt(2))) / 2 for x in range(160)]
    assert most_difference(filtered("blur", HALVES, radius=sigma / 90)[45, :, 0], np.round(edge)) <= 3


@pytest.mark.parametrize(("effect", "name"), [("blur", "radius"), ("bloom", "strength"), ("grain", "amount")])
def test_a_filter_at_zero_strength_changes_nothing(effect, name):
    assert most_difference(filtered(effect, [picture(SWIRL)], **{name: 0}), frame(film(picture(SWIRL)), 0)) <= 1


@pytest.mark.parametrize("effect", FILTERS)
def test_a_filter_over_a_picture_layer_equals_the_filter_with_that_image_even_in_tiles(effect):
    alone = frame(build_scene(effect, image=SWIRL, size="160x90", quality="draft"), 1)
    scene = film(picture(SWIRL), {"effect": effect})
    assert most_difference(frame(scene, 1), alone) <= 1
    assert most_difference(frame(scene, 1, tile=(50, 36)), alone) <= 1


def test_a_filter_changes_only_lower_layers_and_only_inside_its_box():
    scene = film(*HALVES, {"effect": "blur", "y": 0.25, "height": 0.5}, fill("red", y=0.1, width=0.2, height=0.2))
    pixels = frame(scene, 0)
    assert 60 < pixels[30, 79, 0] < 128
    assert pixels[60, 79:81, 0].tolist() == [0, 255]
    assert pixels[9, 63:65, 0].tolist() == [0, 255]


def test_a_filter_keeps_the_alpha_of_translucent_layers():
    layers = [fill("#fff8"), {"effect": "blur", "width": 0.5, "opacity": 0.5}]
    assert (frame(film(*layers, transparent=True), 0)[..., 3] == 0x88).all()


def test_bloom_spreads_only_bright_colours_and_keeps_their_hue():
    def beside(color):
        return filtered("bloom", [fill("black"), fill(color, width=0.1)], radius=0.1)[45, [90, 96, 110]]

    near, middle, far = beside("#ff4000")
    assert near[0] > middle[0] > far[0]
    assert middle[0] > 20
    assert middle[0] > 3 * middle[1]
    assert not beside("#702000").any()


def test_grain_keeps_the_mean_brightness_and_changes_at_its_own_rate():
    def grain(time, **params):
        return filtered("grain", [fill("gray")], time, coarseness=8, amount=0.05, **params)

    assert grain(0).mean() == pytest.approx(128, abs=0.5)
    assert grain(0).std() == pytest.approx(0.05 * 255, rel=0.1)
    assert (grain(0) == grain(0.04)).all()
    assert (grain(0) != grain(1 / 24)).mean() > 0.9
    assert (grain(0, rate=0) == grain(3, rate=0)).all()
    assert not np.ptp(grain(0, chroma=0), axis=2).any()


@pytest.mark.parametrize("level", [0, 40, 128, 200, 255])
def test_halftone_dots_average_to_the_original_brightness(level):
    dots = filtered("halftone", [fill(f"rgb({level} {level} {level})")], lines=8, ink="black", paper="white")
    assert dots.mean() == pytest.approx(level, abs=6)
    assert np.count_nonzero((dots > 10) & (dots < 245)) < 0.35 * dots.size


def test_halftone_reproduces_a_colour_with_process_inks():
    red, green, blue = filtered("halftone", [fill("#30a0e0")], lines=8).mean(axis=(0, 1))
    assert blue > green + 20 > red + 80
