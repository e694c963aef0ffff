import numpy as np
import pytest
from effects.measures import lightness
from lightrender import InputError, Renderer, build_scene, render
from lightrender.effects.fade_motion.palettes import BUILT_IN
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
        {"turbulence": 200, "spread": 3},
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


@pytest.mark.parametrize("widening", [{"turbulence": 200}, {"softness": 1}, {"spread": 3}], ids=str)
def test_the_trail_is_not_cut_off_wherever_the_pointer_pulls_it(widening):
    """`exact` draws the whole frame, and the fast renderer only a box around the trail."""
    corners = [{"at": index, "x": index % 2, "y": index // 2, "ease": "hold"} for index in range(4)]
    wild = scene(pointer=corners, tail_fade=0, depth=0, step=0.8, alpha=0.05, word="o", **widening)
    with Renderer(wild) as quick, Renderer(wild.replace(exact=True)) as exact:
        for time in (0.9, 1.9, 2.9, 3.9):
            assert worst_patch(quick.frame(time), exact.frame(time)) <= 4


@pytest.mark.parametrize("change", [{"angle": 20}, {"softness": 0.7}, {"step": 4, "length": 2}], ids=str)
def test_a_keyframed_trail_matches_the_same_trail_without_keyframes(change):
    keyframed = scene(size="480x270", keyframe=[{"at": 1, "params": change}])
    assert psnr(frame(keyframed, 1.5), frame(scene(size="480x270", exact=True, **change), 1.5)) > 45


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


def leans(times, **settings):
    """The word's horizontal lean at each time, from -1 to 1. The pool of light moves 0.042 frame heights with it."""
    pool = plain_palette("add") | {"head": "black", "pool": "white", "pool_strength": 1}
    unseen = {"word": ".", "font_size": 0.02, "grain": 0, "quality": "draft"}
    with Renderer(scene(size="96x54", palette=[pool], **unseen, **settings)) as renderer:
        pools = [renderer.frame(time)[..., 0].sum(axis=0) for time in times]
    return np.array([(np.average(np.arange(96) + 0.5, weights=pool) - 48) / 54 / 0.042 for pool in pools])


JUMP = [{"at": 0, "x": 0.5, "y": 0.42}, {"at": 1, "x": 1, "y": 0.42, "ease": "hold"}]


def test_the_words_lean_eases_at_16_a_second():
    assert leans([1, 1.1, 3], pointer=JUMP) == pytest.approx([0, 1 - np.exp(-1.6), 1], abs=0.015)


def test_the_trails_length_eases_at_12_a_second_from_near_to_far():
    straight = {"word": "l", "depth": 0, "spread": 0, "turbulence": 0, "tail_fade": 0, "alpha": 0.2, "echoes": 120}
    with Renderer(scene(size="640x360", palette=[plain_palette("add")], pointer=JUMP, **straight)) as renderer:
        ends = [np.flatnonzero(lightness(renderer.frame(time)).max(axis=1) > 30).max() for time in (1, 1.1, 3)]
    near, easing, far = 0.55, 1.15 - 0.6 * np.exp(-1.2), 1.15
    full_length = 120 * 1.5 / 620 * 360
    assert np.diff(ends) == pytest.approx(np.diff([near, easing, far]) * full_length, abs=1.5)


@pytest.mark.parametrize("ghost", [True, False])
def test_a_script_takes_over_and_hands_back_without_a_jump(ghost):
    keys = [{"at": 1, "x": 0, "y": 1}, {"at": 2, "away": True}, {"at": 2.1, "x": 1, "y": 0}, {"at": 3, "away": True}]
    *moving, scripted, released = leans([*np.arange(0.9, 3.6, 1 / 60), 1.99, 4.9], pointer=keys, ghost=ghost)
    assert np.abs(np.diff(moving)).max() < 0.12
    assert scripted == pytest.approx(-1, abs=0.015)
    assert released == pytest.approx(leans([4.9], ghost=ghost)[0])


def test_a_tap_pulls_the_word_briefly():
    tapped = leans([0.9, 1.3, 3], ghost=False, tap=[{"at": 1, "x": 1, "y": 0.42}])
    assert tapped.round(1).tolist() == [0, 0.8, 0]


def test_the_ghost_follows_a_word_that_has_moved():
    moved = scene(x=0.7, keyframe=[{"at": 0.5, "params": {"x": 0.3}}])
    assert most_difference(frame(moved, 1.5), frame(scene(x=0.3), 1.5)) <= 2


def test_a_long_list_of_palettes_shows_each_in_turn():
    reds = range(20, 100, 2)
    palettes = [plain_palette("add") | {"ground": f"rgb({red}, 0, 0)"} for red in reds]
    with Renderer(scene(size="32x18", palette=palettes, palette_seconds=1, grain=0, quality="draft")) as renderer:
        for turn in (1, 15, 16, 17, 31, 39, 40):
            going, coming = reds[turn - 1], reds[turn % 40]
            assert renderer.frame(turn + 0.17)[0, [0, -1], 0].tolist() == [coming, going]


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
def test_the_cached_ground_equals_a_freshly_drawn_one(settings):
    """The times include a wash and the end of a keyframe."""
    scene = build_scene("fade-motion", size="192x72", **settings)
    with Renderer(scene) as renderer:
        for time in (0.5, 0.6, 1.2, 1.3, 2.1, 2.6, 2.7):
            assert most_difference(renderer.frame(time), frame(scene, time)) == 0


@pytest.mark.parametrize("settings", [{}, {"transparent": True, "palette": "amber, graphite"}], ids=str)
def test_the_regions_of_a_wash_meet_without_a_seam(settings):
    washing = scene(wash_seconds=1, **settings)
    with Renderer(washing) as in_regions, Renderer(washing.replace(exact=True)) as whole:
        for time in (2.2, 2.5, 2.8):
            assert worst_patch(*(premultiplied(one.frame(time)) for one in (in_regions, whole))) <= 4


def premultiplied(pixels):
    return np.asarray(Image.fromarray(pixels).convert("RGBA").convert("RGBa"))


@pytest.mark.parametrize("alpha", [0.5, 1])
def test_a_very_dense_trail_keeps_its_ramp(alpha):
    red_to_green = plain_palette("add") | {"head": "red", "tail": [120, 0, 0]}
    pixels = frame(
        scene(palette=[red_to_green], word="l", alpha=alpha, echoes=400, step=0.7, turbulence=0, ghost=False)
    )
    near, far = pixels[100, 160], pixels[160, 160]
    assert (near.argmax(), far.argmax()) == (0, 1)
