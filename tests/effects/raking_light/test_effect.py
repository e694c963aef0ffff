import math

import numpy as np
import pytest
from lightrender import InputError, Renderer, build_scene, render
from lightrender.effects.raking_light.artwork import is_height_map, mark_planes
from lightrender.effects.raking_light.sheet import MIN_DENSITY
from lightrender.jobs.timing import check_timing
from lightrender.media import image
from lightrender.media.image import read_image
from lightrender.media.material import read_logo, read_mark, read_picture
from lightrender.media.svg.drawer import draw_svg
from lightrender.scene.type import TypeStyle
from PIL import Image, ImageOps
from support import decode, frame, mean_difference, most_difference, psnr, worst_patch

WALL = (0xEF, 0xEC, 0xE6)
STILL = {"ghost": False, "awake": 1, "quality": "draft"}
STROKE = [{"at": 0.2, "x": 0.2, "y": 0.4}, {"at": 0.8, "x": 0.8, "y": 0.6, "away": True}]
MARK = '<path d="M20 20h90v25H50v55H20z"/><circle cx="160" cy="70" r="30"/>'


def scene(**settings):
    return build_scene("raking-light", **{"size": "320x180"} | settings)


def svg(path, body):
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 240 120">{body}</svg>')
    return path


def height_map(path, heights, dtype=np.uint16):
    Image.fromarray(np.rint(heights * np.iinfo(dtype).max).astype(dtype)).save(path)
    return path


def contrast(picture):
    return mean_difference(picture, np.array(WALL))


@pytest.mark.parametrize(
    ("wall", "settings"),
    [
        (WALL, {}),
        (WALL, {"light_height": 0.2, "ambient": 0, "depth_awake": 20, "awake": 1, "light_angle": 10, "exact": True}),
        ((43, 74, 111), {"invert": True, "supersample": 2, "reduced_motion": True, "size": "160x90"}),
    ],
)
def test_the_wall_keeps_exactly_its_colour_under_any_light(wall, settings):
    across = [{"at": 0, "x": 0, "y": 0.5}, {"at": 0.5, "x": 1, "y": 0.5}]
    picture = frame(scene(wall=f"rgb{wall}", pointer=across, **settings), 0.6)
    side = picture.shape[1] // 6
    assert (picture[:, :side] == wall).all()
    assert (picture[:, -side:] == wall).all()
    assert most_difference(picture, np.array(wall)) > 15


def test_the_wall_is_within_two_levels_in_an_mp4(tmp_path):
    render(scene(seconds=0.3), [tmp_path / "wall.mp4"])
    assert most_difference(decode(tmp_path / "wall.mp4").frames[:, :, :48], np.array(WALL)) <= 2


@pytest.mark.parametrize(("seconds", "probe"), [(0.3, (0.5, 0.5)), (1.5, (0.6, 0.5))])
def test_a_stroke_fades_in_the_same_time_at_every_frame_rate(seconds, probe):
    stroke = [{"at": 0.2, "x": 0.3, "y": 0.5}, {"at": 0.2 + seconds, "x": 0.7, "y": 0.5}]
    timing = check_timing(scene(size="360p", ghost=False, pointer=stroke), (24, 30, 60), probe).as_json()
    fades = [rate["fade_seconds"] for rate in timing["rates"]]
    assert 1.4 < min(fades) <= max(fades) < 2.2
    assert max(fades) - min(fades) < 1 / 60


def test_after_a_stroke_fades_the_first_frame_returns_and_is_reused():
    with Renderer(scene(ghost=False, pointer=STROKE)) as renderer:
        asleep = renderer.frame(0)
        assert 0.1 < contrast(asleep) < contrast(renderer.frame(0.9)) / 3
        assert most_difference(renderer.frame(3), asleep) <= 1
        assert np.array_equal(renderer.frame(6), asleep)
        assert renderer.effect.picture_key(6) == renderer.effect.picture_key(7)


def test_a_step_casts_a_shadow_of_the_geometrically_correct_length(tmp_path):
    block = height_map(tmp_path / "block.png", np.pad(np.full((400, 400), 0.3), 300))
    heights = [0.8, 0.45, 0.3]
    keys = [{"at": at + 1, "params": {"light_height": height}} for at, height in enumerate(heights)]
    # With no light from the room, only the shadow shows.
    options = {"relief": block, "relief_kind": "heights", "size": "600x600", "grain": 0, "ambient": 0, "keyframe": keys}
    side = 0.86 * 600
    edge = round(300 + 0.2 * side)
    with Renderer(scene(**STILL, **options)) as renderer:
        for at, height in enumerate(heights):
            lit = renderer.frame(at + 1)[..., 0] > 0.5 * WALL[0]
            expected = 0.3 * 0.05 * side / height * math.cos(math.pi / 4)
            assert (~lit[300, edge:]).sum() == pytest.approx(expected, abs=2.5)
            assert (~lit[edge:, 300]).sum() == pytest.approx(expected, abs=2.5)
            assert lit[300, : 598 - edge].all()
            assert lit[: 598 - edge, 300].all()


@pytest.mark.parametrize(("dtype", "rise"), [(np.uint16, 0.02), (np.uint8, 0.5)])
def test_a_gentle_ramp_shows_no_contours(tmp_path, dtype, rise):
    ramp = height_map(tmp_path / "ramp.png", np.tile(np.linspace(rise, 0, 900), (450, 1)), dtype)
    with Renderer(scene(relief=ramp, size="640x360", grain=0, **STILL)) as renderer:
        row = renderer.frame(0, bits=16)[180, 120:520, 1] / 257
    assert np.ptp(row) < 0.5
    assert WALL[1] - row.mean() > 2 * rise  # it faces away from the light


def test_a_logo_gives_the_same_relief_however_it_was_saved(tmp_path):
    vector = svg(tmp_path / "logo.svg", MARK)
    alpha = Image.fromarray(np.rint(read_image(vector, 960)[..., 3] * 255).astype(np.uint8))
    for name, tone in (("black", 0), ("white", 255)):
        Image.merge("LA", [Image.new("L", alpha.size, tone), alpha]).convert("RGBA").save(tmp_path / f"{name}.png")
    alpha.save(tmp_path / "on-black.png")
    ImageOps.invert(alpha).save(tmp_path / "on-white.png")
    Image.open(tmp_path / "black.png").quantize(16).save(tmp_path / "palette.png")
    exif = Image.Exif()
    exif[ImageOps.ExifTags.Base.Orientation] = 6
    ImageOps.colorize(alpha, "ivory", "teal").rotate(90, expand=True).save(tmp_path / "turned.jpg", exif=exif)

    expected = frame(scene(relief=vector, **STILL), 0)
    rows, columns = np.nonzero(frame(scene(relief=vector, transparent=True, **STILL), 0)[..., 3] == 255)
    assert np.ptp(columns) / np.ptp(rows) == pytest.approx(170 / 80, rel=0.02)
    for path in sorted(set(tmp_path.iterdir()) - {vector}):
        assert psnr(frame(scene(relief=path, **STILL), 0), expected) > 42, path.name


@pytest.mark.parametrize(("paper", "ink"), [("white", "black"), ("#123", "gold")])
def test_an_svgs_background_is_removed_at_any_aspect_ratio(tmp_path, paper, ink):
    for height in (121, 122, 123, 124):
        (path := tmp_path / f"{height}.svg").write_text(
            f'<svg viewBox="0 0 240 {height}" fill="{ink}"><rect width="100%" height="100%" fill="{paper}"/>{MARK}</svg>'
        )
        assert read_logo(path).aspect == pytest.approx(170 / 80, rel=0.02)


def test_a_colour_inside_a_logo_is_carved_at_a_higher_level(tmp_path):
    badge = '<rect x="10" y="10" width="100" height="100" fill="#e30"/><rect x="130" y="10" width="100" height="100"/>'
    assert mark_planes(read_mark(None, svg(tmp_path / "apart.svg", badge), TypeStyle()), 240).shape[2] == 1
    inside = svg(tmp_path / "inside.svg", badge + '<circle cx="60" cy="60" r="20" fill="#fff"/>')
    picture = frame(scene(relief=inside, **STILL), 0)[..., 0]
    # The circle's lower right, and the same place on the plain square.
    assert picture[102:112, 107:117].min() < 190
    assert picture[102:112, 236:246].min() > 230


def test_height_maps_are_told_apart_from_logos(tmp_path):
    y, x = np.mgrid[-1:1:200j, -1:1:200j]
    dome, disc = np.clip(0.8 - x * x - y * y, 0, 1), np.hypot(x, y) < 0.8
    pictures = {
        "dome": dome,
        "disc": disc,
        "shaded disc on white": np.where(disc, 0.3 + 0.3 * x, 1),
        "cropped": y < 0.6,
    }
    paths = [height_map(tmp_path / f"{name}.png", one) for name, one in pictures.items()]
    kinds = [is_height_map(read_picture(path), None) for path in paths]
    assert kinds == [True, False, False, False]


def test_invert_sinks_the_mark(tmp_path):
    square = svg(tmp_path / "square.svg", '<rect x="10" y="10" width="100" height="100"/>')
    raised, sunk = (frame(scene(relief=square, invert=invert, **STILL), 0)[90, :, 0] for invert in (False, True))
    assert raised.argmin() > 220
    assert sunk.argmin() < 105


@pytest.mark.parametrize("color", [(255, 255, 255, 255), (0, 0, 0, 255), (0, 0, 0, 0)])
@pytest.mark.parametrize("kind", ["auto", "mark", "heights"])
def test_a_blank_picture_is_refused(cli, tmp_path, color, kind):
    Image.new("RGBA", (40, 30), color).save(tmp_path / "blank.png")
    ran = cli("raking-light", "--relief", "blank.png", "--relief-kind", kind, "-o", "out.png")
    assert ran.status == 2
    assert "blank.png: is blank" in ran.err
    assert not (tmp_path / "out.png").exists()


def test_a_word_and_a_relief_together_are_refused(tmp_path):
    with pytest.raises(InputError, match="either relief or word"):
        scene(word="a", relief=svg(tmp_path / "logo.svg", MARK))


def test_the_baked_path_is_within_45_db_of_the_exact_one():
    baked, exact = (frame(scene(size="720p", exact=exact), 1) for exact in (False, True))
    assert psnr(baked, exact) > 45
    assert worst_patch(baked, exact) <= 8


def test_a_keyframed_light_angle_ends_equal_to_a_fixed_one():
    turning = scene(word="o", keyframe=[{"at": 1, "params": {"light_angle": 45}}], **STILL)
    with Renderer(turning) as renderer:
        first, last = renderer.frame(0), renderer.frame(1)
    assert psnr(last, frame(scene(word="o", light_angle=45, **STILL), 1)) > 45 > 32 > psnr(last, first)


def test_reduced_motion_is_even_and_each_tap_switches_the_light():
    with Renderer(scene(reduced_motion=True, pointer=STROKE, tap=[{"at": 1}, {"at": 3}])) as renderer:
        at = {time: renderer.frame(time) for time in (0, 0.9, 1.3, 1.6, 2.9, 3.6)}
    assert np.array_equal(at[0], at[0.9])
    assert np.array_equal(at[1.6], at[2.9])
    assert contrast(at[3.6]) * 4 < contrast(at[0]) < contrast(at[1.3]) < contrast(at[1.6])
    assert np.array_equal(at[3.6], frame(scene(ghost=False), 0))


def test_reduced_motion_counts_taps_that_are_long_past():
    taps = [{"at": 0.1 * n} for n in range(41)]
    with Renderer(scene(word="o", reduced_motion=True, tap=taps)) as renderer:
        assert np.array_equal(renderer.frame(900), frame(scene(word="o", awake=1, ghost=False), 0))
        renderer.update(scene(word="o", reduced_motion=True, tap=taps[:40]))
        assert np.array_equal(renderer.frame(5), frame(scene(word="o", ghost=False), 0))


def test_the_wall_turns_towards_the_pointer():
    right = [{"at": 0, "x": 0.9, "y": 0.1}, {"at": 0.5, "x": 0.9, "y": 0.9}]
    solid = frame(scene(word="HH", pointer=right, tilt=20, transparent=True, **STILL), 0.6)[..., 3] == 255
    assert solid[:, :160].sum() > 1.02 * solid[:, 160:].sum()


def test_touch_has_brighter_wanderers():
    usual, touch = (contrast(frame(scene(touch=touch, depth_asleep=0), 1)) for touch in (False, True))
    assert touch > 1.1 * usual


def test_a_transparent_frame_over_the_wall_colour_equals_the_opaque_frame():
    clear = frame(scene(transparent=True, **STILL), 0) / 255
    over = clear[..., :3] * clear[..., 3:] * 255 + (1 - clear[..., 3:]) * WALL
    assert most_difference(np.rint(over), frame(scene(**STILL), 0)) <= 2
    assert (clear[60:120, 130:190, 3] == 1).all()
    assert not clear[:, :50].any()


def test_a_word_stays_legible_while_the_ghost_is_on():
    unset, asleep, third = (frame(scene(word="plaster", **more), 1) for more in ({}, {"awake": 0}, {"awake": 0.3}))
    assert most_difference(unset, third) == 0
    assert most_difference(unset, asleep) > 10
    scripted = scene(word="plaster", pointer=STROKE, ghost=False)
    assert most_difference(frame(scripted, 1), frame(scripted.replace(awake=0), 1)) == 0


def test_a_small_frame_rasterises_an_svg_at_a_small_size(tmp_path, monkeypatch):
    sides = []
    monkeypatch.setattr(image, "draw_svg", lambda path, side: sides.append(side) or draw_svg(path, side))
    grown = '<filter id="f"><feMorphology operator="dilate" radius="3"/></filter>'
    relief = svg(tmp_path / "logo.svg", f'{grown}<g filter="url(#f)">{MARK}</g>')
    with Renderer(build_scene("raking-light", relief=relief, size="64x36")) as renderer:
        renderer.frame(1)
    assert max(sides) < MIN_DENSITY


@pytest.mark.llvmpipe
@pytest.mark.parametrize(
    "settings",
    [
        {"word": "i j", "invert": True, "wall": "#101418"},
        {"word": "Hi", "tilt": 20, "light_angle": 80},
        {"word": "Hi", "scale": 0.1},
        {"word": "H", "scale": 4, "tilt": 20},
        {"word": "Hi", "tilt": 20, "keyframe": [{"at": 1, "params": {"light_angle": 10}}]},
    ],
    ids=str,
)
def test_skipping_the_flat_wall_cuts_off_no_shadow(settings):
    corner = [{"at": 0, "x": 0.7, "y": 0.95}, {"at": 0.5, "x": 0.95, "y": 0.7}]
    longest_shadows = scene(pointer=corner, depth_awake=20, light_height=0.2, **STILL, **settings)
    tuned, exact = (frame(longest_shadows.replace(exact=exact), 0.6).astype(int) for exact in (False, True))
    shaded, expected = (np.abs(picture - picture[0, 0]).max(axis=2) for picture in (tuned, exact))
    assert expected.max() > 30
    assert psnr(tuned, exact) > 40
    assert not ((shaded == 0) & (expected > 20)).any()


def test_a_shadow_is_as_long_in_every_direction(tmp_path):
    """Rays are skipped where a coarse test finds only flat wall, and that test must not miss a small shape."""
    dot = svg(tmp_path / "dots.svg", '<circle cx="120" cy="60" r="12"/><path d="M0 0h1v1H0zM239 119h1v1h-1z"/>')
    areas = []
    with Renderer(scene(relief=dot, **STILL)) as renderer:
        for angle in (0, 45, 200):
            renderer.update(scene(relief=dot, light_angle=angle, depth_awake=20, light_height=0.2, **STILL))
            areas.append(np.count_nonzero(renderer.frame(0)[50:130, 120:200, 0] < 180))
    assert 100 < max(areas) < 1.1 * min(areas)


def test_a_very_wide_relief_is_drawn(tmp_path):
    Image.linear_gradient("L").resize((400, 40)).save(tmp_path / "ramp.png")
    scene = build_scene("raking-light", size="2400x600", relief=tmp_path / "ramp.png", relief_kind="heights", awake=1)
    assert np.ptp(frame(scene)[:, 1200]) > 30


@pytest.mark.parametrize("size", ["648x360", "1080x300", "333x200"])
def test_the_trails_cells_leave_no_lines(tmp_path, size):
    """At the first two widths, some pixels lie exactly between two of the trail's cells."""
    ramp = height_map(tmp_path / "ramp.png", np.tile(np.linspace(1, 0, 900), (300, 1)))
    touched = scene(size=size, relief=ramp, grain=0, tilt=0, ghost=False, tap=[{"at": 0}], strength=0.03)
    with Renderer(touched) as renderer:
        picture = renderer.frame(0.3, bits=16)[..., 1] / 257
    height, width = picture.shape
    row = picture[height // 2, width // 4 : -width // 4]
    slopes = np.diff(row)
    assert np.ptp(row) > 1
    assert np.abs(np.diff(slopes)).max() < 0.6 * np.abs(slopes).max()
