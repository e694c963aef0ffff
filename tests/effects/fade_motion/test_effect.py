import numpy as np
import pytest
from lightrender import InputError, Renderer, build_scene, render
from lightrender.effects.fade_motion.copies import CellGrid, Copies
from lightrender.effects.fade_motion.corners import corners_of, sum_corners
from lightrender.effects.fade_motion.motion import Motion
from lightrender.effects.fade_motion.palettes import BUILT_IN
from lightrender.effects.fade_motion.wash import Wash
from lightrender.media.text import TextBlock
from lightrender.scene.color import Color
from PIL import Image
from support import cambi, decode, frame, mean_difference, most_difference, psnr, worst_patch


def scene(**settings):
    return build_scene("fade-motion", **{"size": "320x180", **settings})


def plain_palette(mode):
    """A palette that shows only the trail: white light on black, or black ink on white."""
    ground, mark = ("black", "white") if mode == "add" else ("white", "black")
    unseen = dict.fromkeys(("bleed", "halo", "core"), ground)
    return {
        "mode": mode,
        "ground": ground,
        "head": mark,
        "tail": [0, 0, 0],
        "pool_strength": 0,
        "vignette": "white",
    } | unseen


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(("mode", "opacity"), [("add", 0.1), ("ink", 0.042)])
def test_coverage_is_one_minus_transparency_to_the_k(exact, mode, opacity):
    # At 620 pixels high, copies of a bar lie 8 pixels apart, so going up from its tail one more covers each step.
    straight = {"depth": 0, "spread": 0, "turbulence": 0, "tail_fade": 0, "grain": 0, "quality": "draft"}
    settings = {"word": "l", "size": "200x620", "echoes": 12, "step": 8, "alpha": 0.1, "reduced_motion": True}
    column = frame(scene(palette=[plain_palette(mode)], exact=exact, **settings, **straight))[:, 100, 1] / 255
    coverage = column if mode == "add" else 1 - column
    tail = np.flatnonzero(coverage > opacity / 2).max()
    measured = [coverage[tail + 4 - 8 * k] for k in range(1, 12)]
    assert measured == pytest.approx([1 - (1 - opacity) ** k for k in range(1, 12)], abs=0.6 / 255)


@pytest.mark.parametrize(
    "settings",
    [
        {"size": "720p"},
        {"angle": 0},
        {"angle": 45},
        {"angle": 200},
        {"size": "360x640"},
        {"font": "sans-bold", "word": "Hello"},
        {"echoes": 8, "step": 20, "alpha": 0.3},
        {"step": 6, "pointer": [{"at": 0, "x": 1, "y": 1}]},
    ],
    ids=str,
)
def test_the_fast_renderer_is_within_45_db_of_exact(settings):
    tuned = scene(**{"size": "640x360", "grain": 0, **settings})
    quick, exact = frame(tuned, 1.5), frame(tuned.replace(exact=True), 1.5)
    assert psnr(quick, exact) > 45
    assert worst_patch(quick, exact) <= 8


def test_a_pixel_font_is_cut_into_rectangles_without_loss():
    mask = TextBlock("motion", "pixel").mask(1350)
    corners = corners_of(mask, 6, along_rows=False)
    area = (corners.signs * corners.places.prod(axis=0)).sum() / 4
    assert area == pytest.approx((mask > 127).mean(), rel=1e-3)
    assert len(corners.signs) < 200


@pytest.mark.parametrize("palette", [name for name, values in BUILT_IN.items() if values[0] == "add"])
def test_dark_palettes_do_not_band_after_encoding(palette, tmp_path):
    clip = scene(size="720p", seconds=1, palette=palette, at=0.5)
    video, still = render(clip, [tmp_path / "a.mp4", tmp_path / "a.png"]).outputs
    assert max(cambi(video.path, every=10)) < 3
    assert video.bytes * 8 <= 8e6

    def patches(pixels):
        return np.asarray(pixels, float).reshape(45, 16, 80, 16, 3).mean(axis=(1, 3))

    assert np.abs(patches(decode(video.path).frames[15]) - patches(Image.open(still.path))).max() < 3


def test_without_dither_and_grain_the_same_clip_bands(tmp_path):
    render(scene(size="720p", seconds=0.2, quality="draft", grain=0), tmp_path / "a.mp4")
    assert min(cambi(tmp_path / "a.mp4")) > 5


def test_palettes_take_turns_and_the_first_wash_starts_at_two_seconds():
    with Renderer(scene()) as renderer:
        for turn, name in enumerate([*BUILT_IN, "afterglow"]):
            for time in (2 * turn + 0.35, 2 * turn + 2):
                assert most_difference(renderer.frame(time), frame(scene(palette=name), time)) <= 1


def test_a_wash_is_smooth_and_never_hides_the_word():
    with Renderer(scene(ghost=False)) as renderer:
        shots = [renderer.frame(2 + 0.34 * i / 20).mean(axis=2) for i in range(21)]
    word = shots[0] > 200
    beside = np.roll(word, -3, axis=0) & ~word
    assert max(map(mean_difference, shots, shots[1:])) < 0.12 * mean_difference(shots[0], shots[-1])
    assert all(np.abs(shot - np.roll(shot, -3, axis=0))[beside].mean() > 40 for shot in shots)


@pytest.mark.parametrize("size", ["640x360", "360x640", "400x400"])
@pytest.mark.parametrize("pointer", [[], [{"at": 0, "x": 0, "y": 1}]])
def test_the_trail_ends_inside_the_frame(size, pointer):
    lit = frame(scene(size=size, pointer=pointer, grain=0, quality="draft"), 1).astype(int)
    trail = (lit - frame(scene(size=size, pointer=pointer, grain=0, quality="draft", alpha=0), 1)).max(axis=2)
    assert trail.max() > 80
    assert max(trail[-1].max(), trail[0].max(), trail[:, 0].max(), trail[:, -1].max()) <= 1


def test_the_words_lean_and_the_trails_length_ease_at_their_rates():
    jump = [{"at": 0, "x": 0.5, "y": 0.42}, {"at": 1, "x": 1, "y": 0.42, "ease": "hold"}]
    motion = Motion(scene(pointer=jump).tree())
    assert (motion.at(1).reel, motion.at(3).reel) == pytest.approx((0.55, 1.15))
    assert motion.at(1.1).lean[0] == pytest.approx(1 - np.exp(-1.6), abs=0.01)
    assert motion.at(1.1).reel == pytest.approx(1.15 - 0.6 * np.exp(-1.2), abs=0.01)


@pytest.mark.parametrize("ghost", [True, False])
def test_a_script_takes_over_and_hands_back_without_a_jump(ghost):
    keys = [{"at": 1, "x": 0, "y": 1}, {"at": 2, "away": True}, {"at": 2.1, "x": 1, "y": 0}, {"at": 3, "away": True}]
    motion = Motion(scene(pointer=keys, ghost=ghost).tree())
    leans = np.array([motion.at(time).lean for time in np.arange(0, 5, 1 / 120)])
    assert np.abs(np.diff(leans, axis=0)).max() < 0.06
    assert motion.at(1.99).lean == pytest.approx([-1, 1], abs=0.01)
    assert motion.at(4.9).lean == pytest.approx(Motion(scene(ghost=ghost).tree()).at(4.9).lean)


def test_a_tap_pulls_the_word_briefly():
    motion = Motion(scene(ghost=False, tap=[{"at": 1, "x": 1, "y": 0.42}]).tree())
    assert [round(motion.at(time).lean[0], 1) for time in (0.9, 1.3, 3)] == [0, 0.8, 0]


def test_reduced_motion_is_one_still_of_the_first_palette():
    with Renderer(scene(reduced_motion=True)) as renderer:
        still = renderer.frame(3)
    assert most_difference(still, frame(scene(reduced_motion=True, palette="afterglow"), 0)) == 0


@pytest.mark.parametrize(("start", "ground"), [(0, "#0b0e0c"), (3, "#ffffff")])
def test_json_gives_the_ground_at_the_start(cli, start, ground):
    assert cli("fade-motion", "--size", "64x36", "--start", start, "-o", "a.png", "--json").json["ground"] == ground


@pytest.mark.parametrize("brand", ["#ff5500", "ff5500", "rgb(255, 85, 0)", [{"color": "#f50"}]])
def test_a_brand_colour_gives_a_trail_of_its_hue(brand):
    red, green, blue = frame(scene(palette=brand), 1)[100:112, 110:210].mean(axis=(0, 1))
    assert red > 1.8 * green > 2.7 * blue


def test_a_palette_list_takes_names_colours_and_ink():
    palettes = scene(palette="Amber, hsl(200, 80%, 50%), ink teal").params.palette
    assert [palette.mode for palette in palettes] == ["add", "add", "ink"]
    assert palettes[0].ground == Color.parse("#0d0906")


@pytest.mark.parametrize(
    ("palette", "message"),
    [
        ([{"color": "red", "ground": "white"}], "light cannot show on the light ground #ffffff"),
        ([{"color": "red", "mode": "ink", "ground": "black"}], "ink cannot show"),
        ("ambr", "Did you mean 'amber'"),
        ([{"color": "red", "grond": "black"}], "Did you mean 'ground'"),
        ([], "from 1 to 1000 palettes"),
    ],
)
def test_an_invalid_palette_gets_an_error_that_names_the_problem(palette, message):
    with pytest.raises(InputError, match=message):
        scene(palette=palette)


@pytest.mark.parametrize("palette", ["amber", "graphite"])
def test_a_transparent_frame_over_its_ground_equals_the_opaque_frame(palette):
    mode = BUILT_IN[palette][0]
    bare = {key: plain_palette(mode)[key] for key in ("mode", "ground", "pool_strength", "vignette")}
    opaque = scene(palette=[{"color": "#f80", **bare}], grain=0, quality="draft")
    layer = frame(opaque.replace(transparent=True), 1) / 255
    laid = layer[..., :3] * layer[..., 3:] + (mode == "ink") * (1 - layer[..., 3:])
    assert most_difference(np.round(255 * laid), frame(opaque, 1)) <= 1


@pytest.mark.parametrize(("ground", "size"), [("#0b1020", "320x180"), ("#f4efe6", "180x320")])
def test_the_frames_edges_have_exactly_the_given_ground_colour(ground, size):
    for time in (1, 3, 5):
        pixels = frame(scene(ground=ground, size=size, grain=0, quality="draft"), time)
        edges = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
        assert most_difference(edges, list(bytes.fromhex(ground[1:]))) <= 1


@pytest.mark.parametrize(
    "settings",
    [{}, {"ground": "#204080", "x": 0.2}, {"transparent": True}, {"keyframe": [{"at": 1, "params": {"grain": 0.2}}]}],
)
def test_the_cached_ground_equals_a_freshly_drawn_one(monkeypatch, settings):
    """The times include a wash and the end of a keyframe."""
    monkeypatch.setattr("lightrender.effects.fade_motion.ground.BAND_PIXELS", 8)  # so that a small pool has several
    scene = build_scene("fade-motion", size="192x72", **settings)
    with Renderer(scene) as renderer:
        for time in (0.5, 0.6, 1.2, 1.3, 2.1, 2.6, 2.7):
            assert most_difference(renderer.frame(time), frame(scene, time)) == 0


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"transparent": True},
        {"palette": ["ink #ffe600", "ink #2040c0"], "ground": "#f4f0e8"},
        {"size": "60x30mm", "dpi": 72, "bleed": "20mm"},
    ],
)
def test_splitting_a_wash_into_strips_does_not_change_the_picture(monkeypatch, settings):
    washing = scene(wash_seconds=1, **settings)
    times = (2.1, 2.3, 2.5, 2.7, 2.9)
    with Renderer(washing) as renderer:
        in_strips = [renderer.frame(time) for time in times]
    monkeypatch.setattr(Wash, "parts", lambda wash, size, room: [(room, wash)])
    with Renderer(washing) as renderer:
        whole = [renderer.frame(time) for time in times]
    assert mean_difference(whole[0], whole[-1]) > 1
    for one, other in zip(in_strips, whole, strict=True):
        assert most_difference(one, other) <= 1


@pytest.mark.parametrize("density", [1e-3, 0.02, 7])
def test_corners_sum_to_the_copies_weights_however_dense_they_are(density):
    count = 6000
    square = corners_of(np.full((8, 8), 255, np.uint8), tolerance=1, along_rows=False)
    weights = np.tile([density, density / 2, 1 / count, 0], (count, 1))
    copies = Copies(np.zeros((count, 2)), np.ones((count, 2)), np.zeros(count), weights)
    field = CellGrid(first=np.array([-8, -8]), columns=16, rows=16, cell=np.ones(2))
    sums = sum_corners(square, np.array([4, 4]), copies, field)
    assert sums[8, 8, :3] == pytest.approx(weights.sum(axis=0)[:3], rel=2e-3)
    assert not sums[8, 13:].any()
