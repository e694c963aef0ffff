"""Compares the ray tracer's light with analytic results."""

import lightrender
import numpy as np
import pytest
from lightrender.effects.ray_trace.accumulator import Accumulator, Tracer, TraceView
from lightrender.effects.ray_trace.camera import CameraPose
from lightrender.effects.ray_trace.params import RayTraceParams
from lightrender.effects.ray_trace.program import compile_world
from lightrender.effects.ray_trace.world import BUILT_IN, load_world
from lightrender.gpu.context import Gpu
from lightrender.gpu.target import Box
from lightrender.scene.units import Size
from support import frame, psnr

FLOOR = {"position": [0, 0, 0], "normal": [0, 1, 0], "material": {"color": [0.5] * 3}}
AT_THE_ORIGIN = {"position": [0, 1, 2], "target": [0, 0, 0], "fov": 1}


@pytest.fixture(scope="module")
def tracer():
    """Takes a scene, and returns a function that traces a number of samples and returns each pixel's mean radiance."""
    gpu = Gpu()

    def make(scene, size=(8, 8), **settings):
        params, size = RayTraceParams(scene=scene, **settings), Size(*size)
        world = load_world(params.scene)
        with gpu:
            program = compile_world(gpu, world, params.lighting, params.sharp_caustics, transparent=False)

        def trace(samples, seed=0):
            with gpu:
                sums = Accumulator(gpu, Tracer(program, world, params.bounces, seed), one_sample_per_draw=False)
                sums.trace(TraceView(CameraPose(0, 0, 1), size, Box(0, 0, *size), samples), samples)
                radiance = sums.light.read()[..., :3] / samples
            assert np.isfinite(radiance).all()
            assert radiance.min() >= 0
            return radiance

        return trace

    yield make
    gpu.close()


def lamp(position, radius, strength):
    material = {"color": "black", "emissive": "white", "emissive_strength": strength}
    return {"position": position, "radius": radius, "material": material}


def floor_under(position, radius, strength):
    """A spherical light illuminates the floor exactly as a point light at its centre would."""
    distance = np.linalg.norm(position)
    return 0.5 * strength * (radius / distance) ** 2 * position[1] / distance


@pytest.mark.parametrize(("albedo", "smoothness"), [(1, 0), (0.5, 0), (1, 0.5), (0.5, 1)])
def test_a_ball_under_even_light_reflects_its_albedo(tracer, albedo, smoothness):
    ball = {"position": [0, 1.3, 0], "radius": 3, "material": {"color": [albedo] * 3, "smoothness": smoothness}}
    radiance = tracer({"ambient": [0.6] * 3, "spheres": [ball]}, (16, 16))(64)
    assert radiance[6:10, 6:10] == pytest.approx(0.6 * albedo, rel=0.001)
    assert (radiance if albedo == 1 else radiance[0]) == pytest.approx(0.6, rel=0.001)


@pytest.mark.parametrize("lighting", ["sampled", "plain", "fast"])
def test_a_floor_under_a_round_light_has_the_closed_form_brightness(tracer, lighting):
    scene = {"camera": AT_THE_ORIGIN, "planes": [FLOOR], "spheres": [lamp([0, 10.8, 0], 3.6, 8)]}
    assert tracer(scene, lighting=lighting)(1024).mean() == pytest.approx(0.5 * 8 / 9, rel=0.005)


def test_lights_of_both_kinds_add_up(tracer):
    lamps = [([5, 3, 0], 1, 9), ([-6, 2, 1], 0.01, 2e5)]
    glow = lamp(0, 0, 3)["material"]
    panel = {"position": [0, 4, 0], "normal": [0, -1, 0], "size": [2, 2], "material": glow}
    scene = {"camera": AT_THE_ORIGIN, "planes": [FLOOR, panel], "spheres": [lamp(*one) for one in lamps]}
    slope = 1 / np.hypot(1, 4)  # the form factor of a square overhead
    expected = 0.5 * 3 * 4 / np.pi * slope * np.arctan(slope) + sum(floor_under(*one) for one in lamps)
    assert tracer(scene)(1024).mean() == pytest.approx(expected, rel=0.005)


def test_roulette_and_many_bounces_keep_the_light_inside_a_glowing_ball(tracer):
    """Each bounce adds the next power of the albedo. 6,000 samples of 64 bounces far exceed llvmpipe's loop limit."""
    ball = {"position": [0, 0, 0], "radius": 20, "material": lamp(0, 0, 0.1)["material"] | {"color": [0.8] * 3}}
    assert tracer({"spheres": [ball]}, (4, 4), bounces=64)(6000).mean() == pytest.approx(0.1 / (1 - 0.8), rel=0.005)


def test_200_spheres_at_6000_samples_keep_their_brightness(tracer):
    """White balls under a uniform sky are invisible, however often the light bounces between them."""
    places = np.random.default_rng(0).uniform(-5, 5, (200, 3)).tolist()
    scene = {"ambient": [0.5] * 3, "spheres": [{"position": place, "radius": 0.4} for place in places]}
    assert tracer(scene, (4, 2), bounces=32)(6000) == pytest.approx(0.5, rel=0.002)


@pytest.mark.parametrize("scale", [0.002, 5000])
def test_the_scale_of_a_scene_does_not_change_its_brightness(tracer, scale):
    camera = AT_THE_ORIGIN | {"position": [0, scale, 2 * scale]}
    scene = {"camera": camera, "planes": [FLOOR], "spheres": [lamp([0, 9 * scale, 0], 3 * scale, 8)]}
    assert tracer(scene)(64).mean() == pytest.approx(0.5 * 8 / 9, rel=0.005)


@pytest.mark.parametrize("name", BUILT_IN)
def test_sampled_and_plain_converge_to_one_picture(tracer, name):
    sampled, plain = (tracer(name, (48, 27), lighting=lighting) for lighting in ("sampled", "plain"))
    truth, bounced = sampled(4096, seed=1), plain(4096)
    assert bounced.mean((0, 1)) == pytest.approx(truth.mean((0, 1)), rel=0.01)
    lit = truth.max(axis=2) < 1  # excludes the lights themselves, where the two methods cannot differ
    assert bounced[lit].mean() == pytest.approx(truth[lit].mean(), rel=0.01)

    def error(radiance):
        return np.sqrt(np.mean(((radiance - truth) / (truth + 0.1)) ** 2))

    # With random samples, 16 times as many would give a quarter of the error. Low-discrepancy samples do better.
    assert 3.3 < error(plain(16)) / error(plain(256)) < 10
    assert 3.3 < error(sampled(16)) / error(sampled(256)) < 12
    assert error(sampled(16)) < error(plain(64))


def test_sharp_caustics_are_unbiased_too(tracer):
    sampled, plain = (
        tracer("spheres", (16, 9), lighting=one, sharp_caustics=True)(2048) for one in ("sampled", "plain")
    )
    assert sampled.mean() == pytest.approx(plain.mean(), rel=0.01)


def test_the_final_picture_has_the_analytic_brightness_after_denoising_bloom_and_exposure():
    scene = {"camera": AT_THE_ORIGIN, "planes": [FLOOR], "spheres": [lamp([0, 10.8, 0], 3.6, 8)]}
    settings = {"scene": scene, "size": "16x16", "tonemap": "none", "exposure": -1, "quality": "draft", "samples": 64}
    with lightrender.Renderer(lightrender.build_scene("ray-trace", **settings)) as renderer:
        encoded = renderer.frame(0, bits=16) / 65535
    assert (((encoded + 0.055) / 1.055) ** 2.4).mean() == pytest.approx(0.5 * 8 / 9 / 2, rel=0.005)


def test_denoising_reduces_the_error_without_dimming_the_frame():
    scene = lightrender.build_scene("ray-trace", scene="room", size="128x72", quality="draft", samples=16)
    truth = frame(scene.replace(samples=512, denoise=False), 0)
    smoothed, raw = frame(scene, 0), frame(scene.replace(denoise=False), 0)
    assert psnr(smoothed, truth) > psnr(raw, truth) + 2
    assert smoothed.mean() == pytest.approx(truth.mean(), rel=0.01)
