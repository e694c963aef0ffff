"""How particles draws its dots, and which input it refuses."""

import lightrender
import numpy as np
import pytest
from lightrender import InputError, Renderer, build_scene
from lightrender.effects.particles.discs import ParticleFrame, discs
from lightrender.effects.particles.discs import paint as paint_discs
from lightrender.effects.particles.solids import LIGHT_RANGE, brightness, cube_points, sphere_points
from lightrender.effects.particles.splats import splats_of
from lightrender.gpu.canvas import Canvas
from lightrender.gpu.context import Gpu
from lightrender.scene.color import Color
from lightrender.scene.units import Size
from PIL import Image
from support import frame, mean_difference, most_difference, peak_megabytes, psnr, tab_of, worst_patch

MODES = ["balls", "collide", "sponge", "image", "cube", "sphere"]


def particles(mode, **settings):
    return build_scene("particles", **{"mode": mode, "size": "160x90", "quality": "draft"} | settings)


def painted(x, y, radius, blur=0.0, side=64):
    """Returns the coverage of one white disc, whose position is in pixels from the frame's centre."""
    gpu, size = Gpu(), Size(side, side)
    table = discs(np.array([[x], [y]]) / side, radius / side, np.ones((4, 1)), blur / side)
    with gpu:
        canvas = Canvas.whole(gpu.target(size))
        paint_discs(gpu, ParticleFrame(Color(0, 0, 0), None, [table], 1.0), canvas)
        cover = canvas.target.read()[..., 0]
    gpu.close()
    return cover


def nearest_neighbours(points):
    distances = np.linalg.norm(points[:, :, None] - points[:, None], axis=0)
    np.fill_diagonal(distances, np.inf)
    return distances.min(axis=0)


@pytest.mark.parametrize("radius", [3, 20, 200])
def test_a_disc_covers_its_area_as_a_point_and_as_a_quad(radius):
    assert painted(0.3, -0.2, radius, side=420).sum() == pytest.approx(np.pi * radius**2, rel=0.02)


def test_a_disc_whose_centre_is_off_the_frame_still_shows():
    cap = 20**2 * np.arccos(8 / 20) - 8 * np.sqrt(20**2 - 8**2)
    assert painted(40, 0, 20).sum() == pytest.approx(cap, rel=0.01)


@pytest.mark.parametrize("blur", [3, 12])
def test_a_blurred_disc_is_near_the_true_gaussian(blur):
    offsets = np.arange(64)
    kernel = np.exp(-0.5 * ((offsets[:, None] - offsets) / (blur / 2)) ** 2) / (blur / 2 * np.sqrt(2 * np.pi))
    assert np.abs(painted(0, 0, 12, blur) - kernel @ painted(0, 0, 12) @ kernel).max() < 0.03


@pytest.mark.parametrize("mode", MODES)
def test_the_one_div_page_matches_the_png(mode, browser, tmp_path):
    scene = lightrender.load_scene(f"particles/{mode}", size="640x360", cursor=False)
    lightrender.render(scene, [tmp_path / "frame.png", tmp_path / "frame.html"])
    page = tab_of(browser, scene.size)
    page.goto((tmp_path / "frame.html").as_uri())
    page.screenshot(path=tmp_path / "page.png")
    assert page.locator("body *").count() == 1
    drawn, shown = (np.asarray(Image.open(tmp_path / name).convert("RGB")) for name in ("frame.png", "page.png"))
    assert psnr(drawn, shown) >= 30
    assert worst_patch(drawn, shown) <= 32


@pytest.mark.parametrize("mode", MODES)
def test_tiles_have_no_seams(mode):
    scene = particles(mode, quality="standard", at=1.1)
    assert most_difference(frame(scene), frame(scene, tile=(50, 34))) <= 1


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("seconds", [3, 7.3])
def test_a_loop_closes_without_a_cross_fade(mode, seconds):
    scene = particles(mode, loop=True, seconds=seconds, start=1, count=150)
    with Renderer(scene) as renderer:
        assert not renderer.cross_fades
        before, last, first, second = (renderer.frame(1 + step / 30 % seconds) for step in (-2, -1, 0, 1))
        assert most_difference(renderer.frame(1 + seconds - 1e-6), first) <= 1
    assert 0 < mean_difference(last, first) <= 1.5 * max(mean_difference(before, last), mean_difference(first, second))


def test_a_press_carries_over_a_loops_seam():
    script = {"loop": True, "seconds": 4, "ghost": False, "orbit": 0, "count": 600}
    with Renderer(particles("image", tap=[{"at": 3.7}], **script)) as late:
        assert not late.cross_fades
        assert most_difference(late.frame(0.2), frame(particles("image", tap=[{"at": 1}], **script), 1.5)) <= 1
        assert mean_difference(late.frame(0.2), late.frame(3)) > 0.3


def test_a_loop_in_which_the_dots_never_rest_is_cross_faded():
    held = [{"at": 0, "x": 0.5, "y": 0.5, "down": True}]
    with Renderer(particles("sponge", loop=True, pointer=held)) as renderer:
        assert renderer.cross_fades


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(("size", "count"), [("2x2", 1), ("90x160", 2), ("400x10", 7)])
def test_a_few_dots_are_visible_in_frames_of_any_shape(mode, size, count):
    with Renderer(particles(mode, size=size, count=count, transparent=True, dot_size=4)) as renderer:
        assert all(np.isfinite(table).all() for table in renderer.effect.state(2.0).layers)
        assert renderer.frame(2)[..., 3].any()


@pytest.mark.parametrize("count", [8, 98, 1000, 2648])
def test_cube_points_are_a_lattice_on_its_faces_without_duplicates(count):
    points = cube_points(count)
    assert points.shape[1] == pytest.approx(count, rel=0.05)
    assert np.allclose(np.abs(points).max(axis=0), 1)
    assert np.allclose(nearest_neighbours(points), 2 / np.sqrt((points.shape[1] - 2) / 6))


def test_sphere_points_are_evenly_spread():
    points = sphere_points(2000)
    assert np.allclose(np.linalg.norm(points, axis=0), 1)
    # A cap of a tenth of the area holds a tenth of the dots, whichever way it faces.
    axes = np.random.default_rng(0).normal(size=(100, 3))
    held = (axes @ points / np.linalg.norm(axes, axis=1)[:, None] > 0.8).mean(axis=1)
    assert np.abs(held - 0.1).max() < 0.006
    gaps = nearest_neighbours(points)[2:-2]
    assert gaps.max() / gaps.min() < 1.1


def test_the_spiral_has_the_requested_number_of_turns():
    x, _, z = sphere_points(5000, turns=7)[:, 1:-1]
    assert np.ptp(np.unwrap(np.arctan2(z, x))) / (2 * np.pi) == pytest.approx(7, rel=0.02)


def test_brightness_is_an_inverse_square_capped_at_two():
    positions = np.array([[0, 0.1, 1, 2, 4]]) * [[LIGHT_RANGE], [0], [0]]
    assert brightness(positions, np.zeros((3, 1))) == pytest.approx([2, 2, 1, 1 / 4, 1 / 16])


def test_the_cubes_light_follows_the_pointer():
    def balance(x):
        pixels = frame(particles("cube", pointer=[{"at": 0, "x": x, "y": 0.5}], glow=0), 1).astype(float)
        return pixels[:, :80].sum() / pixels[:, 80:].sum()

    assert balance(0.3) > 1.3 * balance(0.7)


def test_an_image_keeps_its_colours_and_its_clear_pixels_make_no_dots(tmp_path):
    pixels = np.zeros((90, 160, 4), np.uint8)
    pixels[:45, :80], pixels[45:, :80], pixels[:, 80:] = (200, 40, 40, 255), (40, 40, 200, 255), (0, 255, 0, 0)
    Image.fromarray(pixels).save(tmp_path / "flag.png")
    shown = frame(particles("image", image=tmp_path / "flag.png", transparent=True, count=3000), 0)
    assert shown[12:40, 16:76].mean(axis=(0, 1)) == pytest.approx((200, 40, 40, 255), abs=4)
    assert shown[50:78, 16:76].mean(axis=(0, 1)) == pytest.approx((40, 40, 200, 255), abs=4)
    assert not shown[:, 83:].any()
    assert shown[..., 1].max() < 60


def test_small_splats_go_where_the_detail_is():
    pixels = np.ones((400, 400, 4), np.float32)
    pixels[:, :200, :3] = np.kron(np.random.default_rng(0).random((50, 25, 3)), np.ones((8, 8, 1)))
    splats = splats_of(pixels, 4000, np.random.default_rng(0))
    assert len(splats.radius) == 4000
    assert (splats.centre[0, splats.height > 0.5] < 0.02).mean() > 0.95


def test_rounding_differences_in_a_picture_change_only_the_splats_that_they_touch():
    """Drivers round differently, and so may choose differently between two sites of almost equal priority."""
    pixels = np.kron(np.random.default_rng(0).random((20, 20, 4), np.float32), np.ones((10, 10, 1), np.float32))
    pixels[..., 3] = 1
    rounded = pixels + np.random.default_rng(1).normal(0, 1e-3, pixels.shape).astype(np.float32) * (1, 1, 1, 0)

    def properties_by_position(image):
        splats = splats_of(image.astype(np.float32), 4000, np.random.default_rng(0))
        return {
            tuple(centre): rest for centre, *rest in zip(splats.centre.T, splats.radius, splats.variant, strict=True)
        }

    first, second = properties_by_position(pixels), properties_by_position(rounded)
    shared = first.keys() & second.keys()
    assert 3900 < len(shared) < 4000
    assert all(first[centre] == second[centre] for centre in shared)


@pytest.mark.parametrize("color", ["black", "white", "#0b1b4d", "red"])
@pytest.mark.parametrize("parameter", ["logo", "image"])
def test_artwork_of_any_colour_is_visible_on_the_default_ground(tmp_path, parameter, color):
    artwork = Image.new("RGBA", (64, 64))
    artwork.paste(color, (8, 24, 56, 40))
    artwork.paste(color, (24, 8, 40, 56))
    artwork.save(tmp_path / "cross.png")
    pixels = frame(particles("image", count=1000, **{parameter: tmp_path / "cross.png"}))
    assert most_difference(pixels[45, 80], pixels[0, 0]) > 120


@pytest.mark.parametrize(
    "settings",
    [{"mode": "cube", "palette": "black"}, {"mode": "collide", "palette": "white"}, {"word": "I", "palette": "black"}],
    ids=str,
)
def test_the_default_ground_contrasts_with_the_users_palette(settings):
    pixels = frame(particles(**{"mode": "image", "count": 100} | settings))
    assert most_difference(pixels, pixels[0, 0]) > 120


def test_a_million_dots_fit_in_memory(tmp_path):
    assert peak_megabytes("particles", "--count", 1_000_000, "--at", 0.6, "-o", tmp_path / "many.png") < 1500


def test_a_gradient_drifts_from_palette_to_palette():
    with Renderer(particles("sphere", palette=[["red"], ["blue"]], palette_seconds=2, glow=0, ground="#000")) as one:
        red, both, blue, red_again = (one.frame(time).sum(axis=(0, 1)) for time in (0.1, 1.4, 2.1, 4.1))
    assert min(red[0] / red[2], blue[2] / blue[0], red_again[0] / red_again[2]) > 5
    assert 0.5 < both[0] / both[2] < 2


@pytest.mark.parametrize(
    ("typed", "lengths"),
    [("Ember,lagoon", [5, 5]), ("red, rgb(0, 0, 255), ff5500,", [3]), (["iris", "red", "blue"], [5, 2])],
)
def test_a_palette_can_be_names_colours_or_both(typed, lengths):
    scene = particles("sphere", palette=typed)
    assert list(map(len, scene.params.palette)) == lengths
    assert scene.replace(count=5).params.palette == scene.params.palette


def test_auto_parameters_follow_the_mode():
    assert particles("image").replace(mode="balls").params.count == 50
    assert particles("image", count=9).replace(mode="balls").params.count == 9


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--mode cube --audio demo", "Set mode to sphere"),
        ("--mode sphere --audio song.mp3", "no such file"),
        ("--mode collide --count 60000", "at most 20000"),
        ("--count 0", "--count: must be a number from 1"),
        ("--mode spere", "Did you mean 'sphere'"),
        ("--palette embr", "Did you mean 'ember'"),
        ("--image clear.png", "clear.png: is completely transparent"),
    ],
)
def test_bad_input_gets_an_error_that_names_it(cli, tmp_path, arguments, message):
    Image.new("RGBA", (8, 8)).save(tmp_path / "clear.png")
    ran = cli("particles", *arguments.split(), "-o", "out.png")
    assert ran.status == 2
    assert message in " ".join(ran.err.split())


def test_a_palette_that_is_not_a_list_is_refused():
    with pytest.raises(InputError, match="palette: 3 is not a palette or a CSS colour"):
        particles("cube", palette=3)


@pytest.mark.parametrize(("focus", "channel"), [(0, 0), (1, 2)])
def test_a_covering_picture_fills_the_frame_with_the_part_in_focus(tmp_path, focus, channel):
    Image.fromarray(np.uint8([[(220, 0, 0)] * 100 + [(0, 0, 220)] * 100] * 100)).save(tmp_path / "a.png")
    scene = particles("image", image=tmp_path / "a.png", fit="cover", focus=focus, size="90x160", ghost=False)
    assert frame(scene, 1.2)[..., channel].min() > 120
