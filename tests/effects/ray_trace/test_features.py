"""Checks that each feature of ray-trace appears where it should. test_light.py checks the amounts of light."""

import pytest
from effects.measures import at, centre_of, change, lightness, part, picture, width_of

CAMERA = {"position": [0, 0, 10], "target": [0, 0, 0], "fov": 40}
FLOOR = {"position": [0, -1, 0], "normal": [0, 1, 0]}


def ball(x=0, y=0, z=0, radius=1, **material):
    return {"position": [x, y, z], "radius": radius, "material": material}


def lamp(x=0, y=0, z=0, color="white", strength=1, radius=1):
    return ball(x, y, z, radius, color="black", emissive=color, emissive_strength=strength)


def traced(world, time=0, **settings):
    usual = {"size": "96x54", "samples": 16, "bloom": 0, "tonemap": "none"}
    return picture("ray-trace", time, scene={"camera": CAMERA, **world}, **usual | settings)


def test_bloom_surrounds_only_lights_that_are_brighter_than_white():
    world = {"spheres": [lamp(x=-3, strength=20, radius=0.5), lamp(x=3, strength=0.9, radius=0.5)]}
    glow = change(traced(world), traced(world, bloom=0.5))
    assert at(glow, 0.27, 0.35) > at(glow, 0.27, 0.1) > 0
    assert at(glow, 0.73, 0.35) < 0.1 * at(glow, 0.27, 0.35)


def test_a_mirror_reflects_a_lamp_and_a_rough_surface_blurs_the_reflection():
    def reflection(smoothness):
        world = {"spheres": [ball(radius=2, smoothness=smoothness), lamp(x=8, z=6, color="red", radius=3)]}
        return traced(world)[..., 0]

    sharp, rough = reflection(1), reflection(0.6)
    assert sharp.max() > 240
    assert centre_of(sharp)[0] > 0.53
    assert (rough > 20).sum() > 2 * (sharp > 20).sum()


def test_a_ball_throws_its_shadow_away_from_the_lamp():
    world = {"spheres": [ball(), lamp(x=-9, y=7, strength=100)], "planes": [FLOOR]}
    pixels = lightness(traced(world, pitch=60))
    assert at(pixels, 0.62, 0.55) < 0.3 * at(pixels, 0.75, 0.55)


def test_a_second_bounce_carries_a_balls_colour_to_the_floor():
    def redness_of_the_floor(bounces):
        world = {"spheres": [ball(color="red"), lamp(x=-9, y=7, strength=100)], "planes": [FLOOR]}
        floor = part(traced(world, pitch=60, bounces=bounces), x=(0.34, 0.4), y=(0.5, 0.6))
        return (floor[..., 0] - floor[..., 2]).mean()

    assert redness_of_the_floor(1) == pytest.approx(0, abs=1)
    assert redness_of_the_floor(3) > 3


def test_the_sky_takes_the_horizons_colour_at_eye_level():
    sky = traced({"ambient": "blue", "horizon": "red"})
    assert at(sky, 0.5, 0.5).argmax() == 0
    assert at(sky, 0.5, 0).argmax() == 2


def test_a_tone_curve_distinguishes_brightnesses_that_would_clip():
    world = {"spheres": [lamp(x=-3, strength=1.5), lamp(x=3, strength=4)]}
    for tonemap in ("aces", "reinhard"):
        pixels = lightness(traced(world, tonemap=tonemap))
        assert at(pixels, 0.27, 0.5) + 10 < at(pixels, 0.73, 0.5) < 255
    assert at(lightness(traced(world)), 0.27, 0.5) == 255


def test_yaw_pitch_dolly_and_the_ghost_move_the_camera_in_the_documented_directions():
    near_lamp = {"spheres": [lamp(z=3, radius=0.5)]}
    assert centre_of(lightness(traced(near_lamp, yaw=30)))[0] < 0.45
    assert centre_of(lightness(traced(near_lamp, pitch=30)))[1] > 0.55
    assert centre_of(lightness(traced(near_lamp, 2.5, ghost=True)))[0] < 0.45
    assert centre_of(lightness(traced(near_lamp, 1, ghost=True, swing=0, spin=-30)))[0] > 0.55
    assert width_of(lightness(traced(near_lamp, dolly=2)) > 128) < 0.6 * width_of(lightness(traced(near_lamp)) > 128)


def test_the_overlay_is_light_text_on_a_dark_plate_at_the_bottom_left():
    grey = {"ambient": "#808080"}
    pixels = lightness(traced(grey, stats=True, size="640x360", samples=1, denoise=False))
    letters, plate = pixels > 160, pixels < 100
    for x, y in map(centre_of, (letters, plate)):
        assert x < 0.3
        assert y > 0.9


def test_a_light_panel_can_lie_exactly_in_a_wall():
    wall = {"position": [0, 0, 0], "normal": [0.3, 0, 1], "material": {"color": "black"}}
    panel = wall | {"size": [4, 4], "material": lamp()["material"]}
    assert part(lightness(traced({"planes": [wall, panel]}, denoise=False)), x=(0.45, 0.55), y=(0.4, 0.6)).min() > 250


def test_a_lamp_that_is_hidden_inside_another_adds_no_light():
    outer = lamp(y=6, radius=3, strength=2)
    alone, nested = (
        {"spheres": lamps, "planes": [FLOOR]} for lamps in ([outer], [outer, lamp(y=6, radius=2.9, strength=2)])
    )
    floors = [part(traced(world, bounces=1), y=(0.7, 1)).mean() for world in (alone, nested)]
    assert floors[1] == pytest.approx(floors[0], rel=0.03)
