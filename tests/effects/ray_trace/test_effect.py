"""The ray tracer's scene files, camera, progressive clips and outputs."""

import io
import json

import lightrender
import numpy as np
import pytest
from lightrender.effects.ray_trace.camera import CameraPose, Orbit, lens_uniforms
from lightrender.effects.ray_trace.effect import RayTrace
from lightrender.effects.ray_trace.stats import stats_line
from lightrender.effects.ray_trace.world import load_world
from lightrender.scene.units import Size
from PIL import Image
from support import frame, mean_difference, most_difference

BALL = {"position": [0, 1, 0], "radius": 1}
SKY = {"ambient": [1, 1, 1]}


def scene_of(**settings):
    return lightrender.build_scene("ray-trace", **{"size": "64x36"} | settings)


def orbit_of(**settings):
    scene = scene_of(**settings)
    return Orbit(scene.tree(), scene.tree().signals.at)


@pytest.mark.parametrize(
    ("world", "words"),
    [
        (SKY | {"sphere": []}, "sphere: unknown key. Did you mean 'spheres'?"),
        (SKY | {"spheres": [BALL | {"material": {"colour": "red"}}]}, "spheres entry 1, material.colour: unknown key"),
        (SKY | {"spheres": [BALL, BALL | {"radius": -1}]}, "spheres entry 2, radius: must be a number from 0.001"),
        (SKY | {"spheres": [BALL | {"position": [0, 1]}]}, "spheres entry 1, position: must be [x, y, z]"),
        (SKY | {"spheres": [BALL | {"position": [0, float("nan"), 0]}]}, "position: must be [x, y, z]"),
        (SKY | {"spheres": [BALL | {"material": {"color": [255, 0, 0]}}]}, "color: must be [red, green, blue], each"),
        (SKY | {"planes": [{"position": [0, 0, 0], "normal": [0, 0, 0]}]}, "planes entry 1, normal: is zero"),
        (SKY | {"camera": {"position": [1, 2, 3], "target": [1, 2, 3]}}, "camera: is at its target"),
        (SKY | {"spheres": [BALL] * 501}, "501 objects; the limit is 500"),
        ({"spheres": [BALL | {"material": {"emissive": "white"}}]}, "has no light"),
    ],
)
def test_a_bad_scene_is_refused_with_the_file_and_key(cli, tmp_path, world, words):
    (tmp_path / "bad.json").write_text(json.dumps(world))
    (tmp_path / "preset.json").write_text(json.dumps({"effect": "ray-trace", "params": {"scene": world}}))
    for file, command in (("bad.json", ["ray-trace", "--scene"]), ("preset.json", ["run"])):
        ran = cli(*command, file, "-o", "out.png")
        assert ran.status == 2
        assert words in " ".join(ran.err.split())
        assert file in ran.err
    assert not (tmp_path / "out.png").exists()


def test_a_misspelt_scene_gets_a_suggestion(cli):
    assert "Did you mean 'night'?" in " ".join(cli("ray-trace", "--scene", "nigth").err.split())


def test_a_scene_file_and_the_same_tables_in_a_preset_give_the_same_picture(tmp_path):
    world = {"ambient": "white", "spheres": [BALL | {"material": {"color": "#ff0000"}}]}
    (tmp_path / "ball.json").write_text(json.dumps(world, indent=1), encoding="utf-8-sig", newline="\r\n")
    (tmp_path / "ball.toml").write_text(
        'effect = "ray-trace"\n[params.scene]\nambient = [1, 1, 1]\n'
        "[[params.scene.spheres]]\nposition = [0, 1, 0]\nradius = 1\nmaterial = { color = [1, 0, 0] }\n"
    )
    from_file = scene_of(scene=str(tmp_path / "ball.json"))
    from_tables = lightrender.load_scene(tmp_path / "ball.toml", size="64x36")
    assert most_difference(frame(from_file), frame(from_tables.replace(bounces=3))) == 0
    assert RayTrace.input_files(from_file.tree()) == [tmp_path / "ball.json"]


def test_the_noise_depends_only_on_the_seed():
    first, again, other = (frame(scene_of(seed=seed, denoise=False, quality="draft")) for seed in (5, 5, 6))
    assert most_difference(first, again) == 0
    assert mean_difference(first, other) > 0.5


def test_denoising_bloom_and_the_overlay_leave_no_seams_between_tiles():
    scene = scene_of(scene="night", size="160x90", stats=True, samples=4)
    whole = frame(scene, 1)
    assert most_difference(frame(scene, 1, tile=(50, 40)), whole) <= 1
    changed = np.abs(whole.astype(int) - frame(scene.replace(stats=False), 1)).max(axis=2) > 0
    assert changed[80:, :60].any()
    assert not changed[:80].any()


def test_a_large_frame_is_traced_in_bands_without_seams(monkeypatch):
    scene = scene_of(scene="room")
    whole = frame(scene)
    monkeypatch.setattr("lightrender.effects.ray_trace.effect.MAX_TRACED_PIXELS", 64 * 11)
    assert most_difference(frame(scene), whole) == 0


def test_the_overlay_formats_its_numbers():
    parts = [part.strip() for part in stats_line(1200, 5.43e9, Size(1280, 720)).split("\N{MIDDLE DOT}")]
    assert parts == ["1,200 samples", "5.4 billion rays", "1280 \N{MULTIPLICATION SIGN} 720"]


def test_a_still_reports_its_progress_and_its_rays(tmp_path):
    reported = []
    scene = scene_of(scene=SKY | {"spheres": [BALL | {"radius": 9}]}, size="16x8", quality="best", bounces=1)
    result = lightrender.render(scene, tmp_path / "still.png", progress=lambda _, done: reported.append(done)).as_json()
    assert (result["samples"], result["traced_size"]) == (1200, "16x8")
    assert result["rays"] == 16 * 8 * 1200 * 2  # the ball fills the view, and there is no light to aim at
    assert reported == sorted(reported)
    assert len({done for done in reported if 0 < done < 1}) > 10


def test_the_rays_of_every_frame_and_pixel_are_counted(tmp_path):
    world = SKY | {"spheres": [BALL | {"radius": 9}]}
    moving = [{"at": 1, "params": {"yaw": 1}}]
    scene = scene_of(scene=world, size="262x130", samples=1, bounces=1, keyframe=moving, seconds=0.1, denoise=False)
    assert lightrender.render(scene, tmp_path / "a.mp4").details["rays"] == 3 * 262 * 130 * 2


def test_a_camera_at_rest_is_not_traced_again():
    with lightrender.Renderer(
        scene_of(ghost=False, tonemap="none", keyframe=[{"at": 2, "params": {"exposure": 1}}])
    ) as one:
        first, rays = one.frame(0), one.effect.report()["rays"]
        assert one.frame(2).mean() > first.mean() + 20
        assert one.effect.report()["rays"] == rays


def test_a_progressive_clip_clears_and_starts_over_without_going_black():
    scene = scene_of(progressive=True, quality="draft")
    with lightrender.Renderer(scene) as renderer:
        seen = {time: (renderer.frame(time), renderer.effect.report()["samples"]) for time in (0, 0.7, 1.8, 2.2, 3)}
        assert [samples for _, samples in seen.values()] == [1, 22, 55, 1, 16]
        assert most_difference(renderer.frame(1.8), seen[1.8][0]) == 0  # traced in one go this time
    assert mean_difference(seen[0][0], seen[1.8][0]) > 2 * mean_difference(seen[0.7][0], seen[1.8][0])
    assert all(picture.mean() > 0.85 * seen[1.8][0].mean() for picture, _ in seen.values())


def test_only_a_pressed_pointer_turns_the_camera_and_it_stays_turned():
    keys = [
        {"at": 0, "x": 0.1, "y": 0.1},
        {"at": 1, "x": 0.5, "y": 0.5, "down": True},
        {"at": 2, "x": 0.25, "y": 0.6, "down": False},
        {"at": 3, "x": 0.9, "y": 0.9},
        {"at": 4, "away": True},
    ]
    orbit = orbit_of(pointer=keys)
    assert orbit.at(0.9) == (0, 0, 1)
    assert orbit.at(1.5) == pytest.approx((22.5, 4.5, 1))
    assert orbit.at(4) == orbit.at(2.5) == pytest.approx((45, 9, 1))
    assert [orbit.rest_seconds(time) for time in (0.9, 1.5, 3.5, 5)] == pytest.approx([0.9, 0, 1.5, 0])
    assert orbit.at(5).yaw - 45 == pytest.approx(orbit_of().at(1).yaw)  # the ghost resumes where it paused


@pytest.mark.parametrize(
    ("change", "cross_fades"), [({"yaw": 360}, False), ({"yaw": 90}, True), ({"exposure": 1}, True)], ids=str
)
def test_a_loop_is_cross_faded_if_its_keyframes_do_not_return_to_the_start(change, cross_fades):
    with lightrender.Renderer(scene_of(loop=True, seconds=2, keyframe=[{"at": 2, "params": change}])) as renderer:
        assert renderer.cross_fades == cross_fades


def test_keyframes_move_the_camera():
    orbit = orbit_of(ghost=False, keyframe=[{"at": 2, "params": {"yaw": 90, "dolly": 2}}])
    assert orbit.at(1) == (45, 0, 1.5)
    assert [orbit.rest_seconds(time) for time in (1, 3.5)] == [0, 1.5]


def test_the_ghost_completes_whole_turns_in_a_loop():
    orbit = orbit_of(loop=True, seconds=7.3, spin=40)
    assert orbit.at(7.3 - 1e-6) == pytest.approx((360, 0, 1), abs=1e-3)


@pytest.mark.parametrize(
    "pose", [CameraPose(90, 0, 1), CameraPose(0, -60, 1), CameraPose(200, 180, 1), CameraPose(0, 0, 50)]
)
def test_the_camera_stays_in_the_room_and_looks_at_its_target(pose):
    world = load_world("room")
    lens = lens_uniforms(world, pose)
    for wall in world.planes[:6]:
        assert (lens["eye"] + world.camera.target - wall.position) @ wall.normal > 0
    assert lens["forward"] == pytest.approx(-lens["eye"] / np.linalg.norm(lens["eye"]))
    assert lens["forward"] @ lens["right"] == pytest.approx(0)


def test_transparency_leaves_out_the_sky_and_the_floor():
    alpha = frame(scene_of(transparent=True))[..., 3]
    assert (alpha[0].max(), alpha[-1].max(), alpha[17, 35]) == (0, 0, 255)


def test_a_page_of_dots_shows_the_traced_picture_on_one_div(cli, tmp_path, browser):
    assert cli("ray-trace", "--dots", 80, "--samples", 4, "-o", "traced.html", "-o", "traced.png").status == 0
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.goto((tmp_path / "traced.html").as_uri())
    assert page.locator("div").count() == 1
    shown, drawn = (Image.open(one).convert("RGB") for one in (io.BytesIO(page.screenshot()), tmp_path / "traced.png"))
    assert most_difference(np.asarray(shown)[8::16, 8::16], np.asarray(drawn)[8::16, 8::16]) <= 1


@pytest.mark.parametrize(("size", "share"), [("128x32", 1 / 4), ("64x32", 1 / 2), ("64x64", 1 / 2), ("64x128", 1 / 2)])
def test_a_narrow_frame_keeps_the_cameras_aspect_in_view(size, share):
    camera = {"position": [0, 1, 2**0.5], "target": [0, 1, 0], "fov": 90, "aspect": 2}
    alpha = frame(scene_of(size=size, transparent=True, scene=SKY | {"camera": camera, "spheres": [BALL]}))[..., 3]
    assert alpha[len(alpha) // 2].mean() / 255 == pytest.approx(share, abs=0.01)
