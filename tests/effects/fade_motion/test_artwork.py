"""fade-motion with users' own logos, colours and long lines."""

import colorsys
from pathlib import Path

import numpy as np
import pytest
from effects.measures import centre_of, height_of, lightness, part, width_of
from lightrender import Renderer, build_scene
from lightrender.scene.color import Color
from PIL import Image, ImageFilter
from support import most_difference, psnr

LOGOS = Path(__file__).parents[2] / "logos"
PETALS, BADGE, LINE, WORDMARK = (str(LOGOS / f"{name}.svg") for name in ("petals", "badge", "line", "wordmark"))
BLUE = "#3d7bff"
HEADLINE = {"word": "Introducing the fastest way to ship", "font": "sans-bold", "wrap": False}
BAR = {"word": "I", "font": "sans-bold", "turbulence": 0}
CLEAN = {"grain": 0, "quality": "draft", "ghost": False}


def only(*parts):
    """A palette in which these parts are white, and all else is black."""
    dark = dict.fromkeys(("ground", "head", "bleed", "halo", "core", "pool"), "black")
    return {"palette": [dark | dict.fromkeys(parts, "white") | {"tail": [0, 0, 0], "vignette": "white"}], **CLEAN}


def levels(css):
    return np.round(255 * np.array(Color.parse(css).rgb))


def hue_of(rgb):
    return 360 * colorsys.rgb_to_hsv(*rgb[:3])[0]


def hues_apart(one, other):
    return abs((hue_of(one) - hue_of(other) + 180) % 360 - 180)


@pytest.fixture(scope="module")
def draw():
    with Renderer(build_scene("fade-motion", size="16x16")) as renderer:

        def draw(time=1.5, **settings):
            renderer.update(build_scene("fade-motion", **{"size": "320x180", **settings}))
            return renderer.frame(time).astype(float)

        yield draw


def inside_the_bar(pixels):
    return part(pixels, x=(0.494, 0.506), y=(0.32, 0.52))


def under_the_bar(pixels):
    return part(pixels, x=(0.494, 0.506), y=(0.575, 0.6)).mean(axis=(0, 1))


@pytest.mark.parametrize("ground", ["black", "white", BLUE])
def test_word_color_is_exact_within_two_levels(draw, ground):
    for color in ("#ffd400", "#cfe8ff", "navy", "red", "white"):
        word = inside_the_bar(draw(word_color=color, ground=ground, ghost=False, **BAR))
        assert most_difference(word[..., :3], levels(color)) <= 2, color


@pytest.mark.parametrize("palette", [{}, {"palette": "amber"}, {"palette": "graphite"}], ids=str)
def test_word_color_is_exact_and_opaque_in_a_transparent_frame(draw, palette):
    for color in ("navy", "#cfe8ff"):
        layer = draw(word_color=color, transparent=True, ghost=False, **BAR, **palette)
        assert most_difference(inside_the_bar(layer), [*levels(color), 255]) <= 2
        assert 60 < under_the_bar(layer)[3] < 250
        assert layer[0, 0, 3] == 0


@pytest.mark.parametrize("ground", ["black", "white", BLUE])
def test_trail_color_sets_the_hue_next_to_the_word(draw, ground):
    for color in ("#ffd400", "red", "#00c080"):
        head = under_the_bar(draw(trail_color=color, ground=ground, **BAR, **CLEAN))
        assert hues_apart(head, levels(color)) < 8, color


@pytest.mark.parametrize(
    ("palette", "ground"),
    [("ink #ffd400", "white"), ("ink red", "white"), ("ink #cfe8ff", "white"), ("white", BLUE), ("ink white", BLUE)],
)
def test_a_palette_color_is_exact_on_the_users_own_ground(draw, palette, ground):
    pixels = draw(palette=palette, ground=ground, **BAR, **CLEAN)[..., :3]
    assert most_difference(inside_the_bar(pixels), levels(palette.removeprefix("ink "))) <= 2
    assert most_difference(pixels[0], levels(ground)) <= 1
    assert most_difference(under_the_bar(pixels), levels(ground)) > 40


@pytest.mark.parametrize("palette", ["ink red", "ink teal", "ink #2040c0", [{"color": "red", "mode": "ink"}]], ids=str)
def test_ink_has_the_given_color_without_a_ground_too(draw, palette):
    color = palette.removeprefix("ink ") if isinstance(palette, str) else "red"
    pixels = draw(palette=palette, **BAR, **CLEAN)[..., :3]
    assert most_difference(inside_the_bar(pixels), levels(color)) <= 2
    assert pixels[0].min() > 240


def test_a_loop_has_time_for_every_listed_palette_unless_palette_seconds_forbids_it(draw, cli):
    listed = {"palette": "red, lime, blue", "loop": True, "seconds": 3}
    trails = [under_the_bar(draw(time, **listed, **BAR, **CLEAN)) for time in (0.2, 1.2, 2.2)]
    assert [trail.argmax() for trail in trails] == [0, 1, 2]
    flags = ["--palette", "red, lime, blue", "--loop", "--seconds", 3, "--size", "32x18", "-o", "a.png"]
    assert "palettes" not in cli("fade-motion", *flags).err
    assert "only has time for 1 of the 3 palettes" in cli("fade-motion", *flags, "--palette-seconds", 3).err


@pytest.mark.parametrize(("color", "is_paper"), [("navy", True), ("#ffd400", False)])
def test_word_color_alone_chooses_a_contrasting_ground(cli, color, is_paper):
    ground = cli("fade-motion", "--word-color", color, "--size", "64x36", "-o", "a.png", "--json").json["ground"]
    assert (levels(ground).mean() > 128) == is_paper


def test_a_logo_replaces_the_default_word_and_joins_a_given_one(draw):
    alone = lightness(draw(logo=BADGE, **only("core"))) > 128
    assert width_of(alone) == pytest.approx(height_of(alone), abs=1)
    assert centre_of(alone) == pytest.approx((0.5, 0.42), abs=0.01)
    assert alone.sum() < 0.85 * np.pi / 4 * width_of(alone) ** 2, "the badge's letters should be cut out"
    lock_up = lightness(draw(logo=BADGE, word="motion", **only("core"))) > 128
    assert width_of(lock_up) > 3 * height_of(lock_up)


@pytest.mark.parametrize("ground", ["black", "white"])
def test_a_logo_keeps_its_colors_and_its_trail_carries_them(draw, ground):
    pixels = draw(logo=PETALS, logo_colors=True, ground=ground, ghost=False)[..., :3]
    for petal in ("#ff3d6e", "#ffb400", "#1fc77e", "#1e9bff", "#8a4dff"):
        assert (np.abs(pixels - levels(petal)).max(axis=2) <= 2).sum() > 200
    for x, petal in (((0.46, 0.48), "#1e9bff"), ((0.52, 0.54), "#1fc77e")):
        assert hues_apart(part(pixels, x=x, y=(0.65, 0.68)).mean(axis=(0, 1)), levels(petal)) < 10


def test_an_emoji_and_its_trail_keep_the_emojis_colors(draw):
    pixels = draw(word="🔥", **only("core", "head"))
    for rows in ((0.4, 0.5), (0.64, 0.7)):
        red, _, blue = part(pixels, x=(0.48, 0.52), y=rows).mean(axis=(0, 1))[:3]
        assert red > 1.5 * blue + 20


def test_a_soft_logo_leaves_a_soft_trail(draw, tmp_path):
    image = Image.new("RGBA", (200, 200))
    image.paste("white", (60, 60, 140, 140))
    image.filter(ImageFilter.GaussianBlur(12)).save(tmp_path / "soft.png")
    row = lightness(draw(logo=str(tmp_path / "soft.png"), depth=0, spread=0, turbulence=0, **only("head")))[110]
    assert row.max() > 100
    assert np.abs(np.diff(row)).max() < 0.12 * row.max()


def test_a_thin_line_leaves_a_trail_that_can_be_seen(draw):
    assert part(lightness(draw(logo=LINE, **only("head"))), x=(0.46, 0.54), y=(0.63, 0.68)).mean() > 60


@pytest.mark.parametrize(
    "settings",
    [
        {"logo": WORDMARK, "angle": 35},
        {"logo": LINE},
        {"logo": PETALS, "logo_colors": True, "word": "Bloom", "font": "sans-bold"},
        {"logo": BADGE, "logo_colors": True, "echoes": 8, "step": 20, "alpha": 0.3},
        {"softness": 0.5, "size": "320x180"},
    ],
    ids=["slanted", "thin", "lock-up", "ghosts", "soft"],
)
def test_the_fast_renderer_is_within_45_db_of_exact(draw, settings):
    settings = {"size": "480x270", "grain": 0, **settings}
    assert psnr(draw(**settings)[..., :3], draw(exact=True, **settings)[..., :3]) > 45


def test_the_glow_stays_close_to_the_ends_of_a_long_line(draw):
    core, bleed = (lightness(draw(size="960x540", **HEADLINE, **only(layer))) for layer in ("core", "bleed"))
    # The blur reaches a tenth of an em, or 4 pixels, beyond each end.
    assert 0 < width_of(bleed > 2) - width_of(core > 2) <= 10


def test_a_long_lines_trail_is_equally_bright_in_portrait_and_landscape(draw):
    def brightness(size):
        trail = lightness(draw(size=size, **HEADLINE, **only("head")))
        return part(trail, x=(0.25, 0.75)).mean(axis=1).max()

    assert brightness("360x640") == pytest.approx(brightness("640x360"), rel=0.2)


@pytest.mark.parametrize("size", ["320x180", "180x320"])
def test_word_and_trail_are_centred_and_inside_the_frame_at_any_angle(draw, size):
    for angle in range(0, 360, 45):
        light = lightness(draw(size=size, angle=angle, **only("core", "head")))
        assert max(light[0].max(), light[-1].max(), light[:, 0].max(), light[:, -1].max()) <= 2, angle
        assert centre_of(light) == pytest.approx((0.5, 0.5), abs=0.09), angle


def test_x_and_y_place_the_word_and_their_keyframes_start_from_the_auto_position(draw):
    assert centre_of(lightness(draw(x=0.2, y=0.7, **BAR, **only("core")))) == pytest.approx((0.2, 0.7), abs=0.005)
    keyframe = [{"at": 2, "ease": "linear", "params": {"x": 0.9}}]
    halfway = lightness(draw(time=1, keyframe=keyframe, **BAR, **only("core")))
    assert centre_of(halfway) == pytest.approx((0.7, 0.42), abs=0.005)


def test_length_changes_how_far_the_trail_reaches_and_not_its_brightness(draw):
    short, usual, long = (lightness(draw(length=length, y=0.2, **only("head"))) for length in (0.5, 1, 1.4))
    assert 1.3 * height_of(short > 10) < height_of(usual > 10) < height_of(long > 10) / 1.15
    for other in (short, long):
        assert other.mean(axis=1).max() == pytest.approx(usual.mean(axis=1).max(), rel=0.15)


def test_softness_blurs_the_streaks_and_keeps_their_brightness(draw):
    sharp, soft = (part(lightness(draw(softness=value, **only("head"))), y=(0.56, 0.75)) for value in (0, 0.6))
    assert np.abs(np.diff(soft)).mean() < 0.4 * np.abs(np.diff(sharp)).mean()
    assert sharp.mean() <= soft.mean() < 1.4 * sharp.mean()


def test_changing_a_keyframable_parameter_bakes_nothing_again():
    scene = build_scene("fade-motion", size="64x36", logo=PETALS, logo_colors=True, word="Bloom")
    changes = {"x": 0.2, "y": 0.3, "length": 2, "softness": 1, "angle": 10, "word_color": "red", "trail_color": "tan"}
    with Renderer(scene) as renderer:
        before = renderer.frame(1)
        baked = list(renderer.effect.gpu.bakes.values())
        renderer.update(scene.replace(**changes))
        assert most_difference(renderer.frame(1), before) > 100
        assert list(renderer.effect.gpu.bakes.values()) == baked


def test_the_longest_line_fits_the_frame(draw):
    core = lightness(draw(word="Wide " * 40, **only("core")))
    assert width_of(core > 20) == pytest.approx(0.72 * 320, abs=3)
