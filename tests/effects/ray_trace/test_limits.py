"""ray-trace with objects in the camera's way, and with a large world."""

import json

import numpy as np
import pytest
from lightrender import Renderer, build_scene
from support import frame, mean_difference, peak_megabytes

LAMP = {"emissive": "white", "emissive_strength": 9}


def crowd(count):
    places = np.random.default_rng(0).uniform((-5, 0, -5), (5, 4, 3), (count, 3))
    return [{"position": place, "radius": 0.3, "material": {"color": "tomato"}} for place in places.tolist()]


def test_the_camera_looks_through_a_light_that_would_blind_it():
    with Renderer(build_scene("ray-trace", size="48x27")) as renderer:
        for settings in ({"pitch": 60}, {"pitch": 70, "dolly": 0.8}):  # behind the light, and inside it
            renderer.update(build_scene("ray-trace", size="48x27", **settings))
            red, green, _ = renderer.frame().astype(int).transpose(2, 0, 1)
            assert (red > green + 80).mean() > 0.03
            assert (green > 250).mean() < 0.05


@pytest.mark.parametrize(
    "settings", [{"pitch": -120}, {"dolly": 0.05}, {"yaw": -90, "pitch": -8, "dolly": 0.25}], ids=str
)
def test_the_camera_never_ends_up_in_the_dark_inside_a_ball(settings):
    world = {
        "ambient": "white",
        "spheres": [{"position": [x, 1.3, 0], "radius": 1.3, "material": {"color": "red"}} for x in (0, -3)],
        "planes": [{"position": [0, 0, 0], "normal": [0, 1, 0]}],
    }
    red, green, _ = frame(build_scene("ray-trace", scene=world, size="32x18", **settings))[9, 16].astype(int)
    assert red > green + 60


@pytest.mark.parametrize("settings", [{}, {"transparent": True, "lighting": "plain"}], ids=["sampled", "transparent"])
def test_a_world_read_from_a_texture_looks_like_the_same_world_compiled_as_constants(settings):
    world = {
        "ambient": [0.1, 0.1, 0.2],
        "spheres": [
            *crowd(9),
            {"position": [0, 1, 0], "radius": 1, "material": {"smoothness": 0.9}},
            {"position": [-4, 6, 2], "radius": 1, "material": LAMP},
        ],
        "planes": [
            {"position": [0, 0, 0], "normal": [0, 1, 0], "material": {"color": "grey"}},
            {"position": [3, 2, -2], "normal": [-1, 0, 1], "size": [2, 3], "material": LAMP},
        ],
    }
    scene = build_scene("ray-trace", scene=world, size="48x27", denoise=False, bloom=0, **settings)
    # Balls under the floor cannot be seen, but they make the world too large to compile as constants.
    buried = [{"position": [x, -5, 0], "radius": 0.1} for x in range(64)]
    large = scene.replace(scene=world | {"spheres": world["spheres"] + buried})
    assert mean_difference(frame(large), frame(scene)) < 0.1


def test_the_largest_world_with_the_most_bounces_is_traced_to_the_end():
    """In a closed, glowing, nearly white room every bounce adds light, so a loop that ended early would darken it."""
    glowing = {"color": [0.97] * 3, "emissive": "white", "emissive_strength": 0.01}
    spheres = [one | {"material": glowing} for one in [*crowd(499), {"position": [0, 0, 0], "radius": 30}]]
    plain = {"tonemap": "none", "denoise": False, "bloom": 0}
    pixels = frame(build_scene("ray-trace", scene={"spheres": spheres}, size="8x8", bounces=64, samples=8, **plain))
    light = 0.01 * (1 - 0.97**65) / 0.03
    assert pixels.mean() == pytest.approx(255 * (1.055 * light ** (1 / 2.4) - 0.055), abs=2)


def test_the_largest_world_fits_in_500_megabytes(tmp_path):
    world = tmp_path / "world.json"
    world.write_text(json.dumps({"ambient": "grey", "spheres": crowd(500)}))
    assert (
        peak_megabytes("ray-trace", "--scene", world, "--size", "64x36", "--bloom", 0, "-o", tmp_path / "a.png") < 500
    )
