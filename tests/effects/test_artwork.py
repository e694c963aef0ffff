"""Users' words, logos and images in relay, raking-light, particles and drop."""

import numpy as np
import pytest
from lightrender import InputError, Renderer, build_scene
from lightrender.effects.relay.effect import Relay
from lightrender.media.ffmpeg import run_ffmpeg, url_of
from PIL import Image
from support import ROOT, SWIRL, mean_difference, most_difference

BADGE, LINE, PETALS, WORDMARK = (ROOT / f"tests/logos/{name}.svg" for name in ("badge", "line", "petals", "wordmark"))
BADGE_RED = (0xE5, 0x34, 0x2B)
PETAL_COLORS = [(0xFF, 0x3D, 0x6E), (0xFF, 0xB4, 0), (0x1F, 0xC7, 0x7E), (0x1E, 0x9B, 0xFF), (0x8A, 0x4D, 0xFF)]
ONE = [{"at": 0}]


@pytest.fixture(scope="module")
def draw():
    """On one renderer, which keeps its compiled shaders."""
    with Renderer(build_scene("fill", size="16x16")) as renderer:

        def drawn(effect, time=0, **settings):
            renderer.update(build_scene(effect, **{"size": "160x90", "ghost": False} | settings))
            return renderer.frame(time).astype(int)

        yield drawn


def where_is(pixels, color, levels=1):
    return np.abs(pixels[..., :3] - color).max(axis=-1) <= levels


def box_of(mask):
    rows, columns = np.nonzero(mask)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def saved(path, pixels):
    Image.fromarray(np.asarray(pixels, np.uint8)).save(path)
    return path


def flat(path, color, width=64, height=32):
    return saved(path, np.full((height, width, 3), color))


@pytest.mark.parametrize("effect", ["relay", "particles", "box-shadows"])
def test_a_logo_keeps_its_own_colours_and_is_centred(draw, effect):
    pixels = draw(effect, logo=PETALS, size="240x136")
    petals = [where_is(pixels, color) for color in PETAL_COLORS]
    assert all(petal.sum() > 5 for petal in petals)
    left, top, right, bottom = box_of(np.any(petals, axis=0))
    assert (left + right) / 2 == pytest.approx(120, abs=1.5)
    assert (top + bottom) / 2 == pytest.approx(68, abs=1.5)


@pytest.mark.parametrize(
    ("effect", "settings"), [("relay", {}), ("particles", {}), ("box-shadows", {"css": "0 0 black"})]
)
def test_a_black_logo_on_a_dark_ground_is_reversed(draw, tmp_path, effect, settings):
    pixels = np.zeros((40, 80, 4))
    pixels[5:35, 5:45] = (0, 0, 0, 255)
    pixels[5:35, 55:75] = (*BADGE_RED, 255)
    drawn = draw(effect, logo=saved(tmp_path / "logo.png", pixels), ground="black", **settings)
    assert (drawn.min(axis=-1) > 200).sum() > where_is(drawn, BADGE_RED).sum() > 20


@pytest.mark.parametrize("effect", ["relay", "particles", "box-shadows"])
def test_an_emoji_is_in_colour(draw, effect):
    plain = {"relay": {"font_size": 0.6}, "particles": {"palette": "white"}, "box-shadows": {"css": "0 0 black"}}
    red, green, blue = draw(effect, word="\N{FROG FACE}", **plain[effect]).transpose(2, 0, 1)
    assert ((green > blue + 60) & (green > red)).sum() > 50


@pytest.mark.parametrize("effect", ["relay", "particles", "box-shadows", "raking-light"])
def test_a_blank_logo_is_refused_by_name(cli, tmp_path, effect):
    ran = cli(effect, "--logo", flat(tmp_path / "blank.png", 255), "-o", "out.png")
    assert ran.status == 2
    assert "blank.png: is blank" in ran.err


def test_relays_label_is_another_name_for_word_and_word_wins(draw):
    assert most_difference(draw("relay", word="sent", label="other"), draw("relay", label="sent")) == 0
    assert most_difference(draw("relay", word="sent"), draw("relay")) > 50


def test_a_screenshot_of_the_cards_size_keeps_every_pixel(draw, tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (54, 112, 3))
    pixels = draw("relay", image=saved(tmp_path / "ui.png", noise), card_width=0.7)
    card = pixels[18:72, 24:136]
    # Compare everything but the border and the corners. This also shows that there is no default label.
    assert most_difference(card[2:-2, 2:-2], noise[2:-2, 2:-2]) == 0


@pytest.mark.parametrize("size", ["160x90", "90x160"])
@pytest.mark.parametrize("shape", [(64, 32), (32, 64)])
def test_the_card_takes_the_images_shape(draw, tmp_path, size, shape):
    pixels = draw("relay", size=size, image=flat(tmp_path / "ui.png", BADGE_RED, *shape))
    left, top, right, bottom = box_of(where_is(pixels, BADGE_RED, 80))
    assert (right - left) / (bottom - top) == pytest.approx(shape[0] / shape[1], rel=0.04)


def test_fit_and_focus_place_an_image_on_a_card_of_another_shape(draw, tmp_path):
    halves = saved(tmp_path / "ui.png", np.repeat([[(255, 0, 0), (0, 0, 255)]], 64, axis=1).repeat(32, axis=0))
    card = {"image": halves, "card_width": 0.4, "card_height": 0.8, "card_color": "lime"}
    assert draw("relay", **card, focus=0)[45, 80].tolist() == [255, 0, 0]
    assert draw("relay", **card, focus=1)[45, 80].tolist() == [0, 0, 255]
    whole = draw("relay", **card, fit="contain")
    assert whole[45, [60, 100]].tolist() == [[255, 0, 0], [0, 0, 255]]
    assert whole[20, 80].tolist() == [0, 255, 0]


def test_a_keyframed_card_eases_from_the_images_shape(draw, tmp_path):
    settings = {"image": flat(tmp_path / "ui.png", BADGE_RED), "keyframe": [{"at": 2, "params": {"card_width": 0.4}}]}
    widths = [where_is(draw("relay", time, **settings), BADGE_RED, 80)[45].sum() for time in (0, 1, 2)]
    assert widths == pytest.approx([0.88 * 160, 0.64 * 160, 0.4 * 160], abs=2)


@pytest.mark.parametrize("light", [{}, {"look": "siri"}, {"colors": "white"}], ids=["warm", "siri", "white"])
def test_the_light_shows_on_white_about_as_well_as_on_black(draw, tmp_path, light):
    def change(color):
        settings = {"image": flat(tmp_path / f"{color}.png", color), "card": False, "message": ONE}
        return np.abs(draw("relay", 0.6, **settings, **light) - color).max(axis=-1).mean()

    assert change(255) > 0.5 * change(0) > 5


@pytest.mark.parametrize(
    ("effect", "artwork", "change"),
    [
        ("relay", {"image": PETALS, "logo": BADGE}, {"focus": 0.1, "tint": 0.5, "radius": 0.2, "label_color": "red"}),
        ("raking-light", {"logo": BADGE, "word": "a"}, {"wall": "#111", "awake": 1}),
    ],
)
def test_changing_a_keyframable_parameter_does_not_bake_the_artwork_again(effect, artwork, change):
    with Renderer(build_scene(effect, size="64x36", **artwork)) as renderer:
        before = renderer.frame(1)
        bakes = dict(renderer.effect.gpu.bakes)
        renderer.update(build_scene(effect, size="64x36", **artwork, **change))
        assert most_difference(renderer.frame(1), before) > 10
        assert dict(renderer.effect.gpu.bakes) == bakes


def test_footage_plays_under_the_light_and_holds_or_repeats(draw):
    settings = {"image": SWIRL, "card": False, "size": "96x72"}
    for time, repeat in ((1, False), (9, False), (9, True)):
        expected = draw("picture", time, image=SWIRL, size="96x72", repeat=repeat)
        assert most_difference(draw("relay", time, **settings, repeat=repeat), expected) == 0
    with Renderer(build_scene("relay", **settings, ghost=False)) as renderer:
        assert mean_difference(renderer.frame(1), renderer.frame(3)) > 1


def test_footage_brings_its_sound_unless_mute(tmp_path):
    clip = tmp_path / "demo.mp4"
    run_ffmpeg([*["-f", "lavfi", "-i", "color=s=16x16:d=0.2", "-f", "lavfi", "-i", "sine=d=0.2"], url_of(clip)])
    assert [sound.file for sound in Relay.sounds(build_scene("relay", image=clip).tree())] == [clip]
    assert Relay.sounds(build_scene("relay", image=clip, mute=True).tree()) == []


@pytest.mark.parametrize(("vertical", "across"), [("down", "right"), ("up", "left")])
def test_a_vertical_message_equals_a_horizontal_one_transposed(draw, vertical, across):
    def drawn(direction, size, time):
        card = {"card_width": 0.6, "card_height": 0.6, "label": "", "border_color": "#0000", "wires": True}
        return draw("relay", time, size=size, message=[{"at": 0, "direction": direction}], quality="draft", **card)

    for time in (0.3, 1.2):  # on the wire, and on the card
        upright = drawn(vertical, "90x160", time)
        assert upright.max() > 150
        assert most_difference(upright.swapaxes(0, 1), drawn(across, "160x90", time)) <= 3  # the dither stays put


def test_messages_of_both_axes_show_at_once(draw):
    down, right = ({"at": 0, "direction": direction} for direction in ("down", "right"))
    alone = [draw("relay", 0.6, card=False, message=[message]) for message in (down, right)]
    both = draw("relay", 0.6, card=False, message=[down, right])
    assert (both >= np.maximum(*alone) - 3).all()


def test_a_logo_given_as_relief_equals_logo_and_logo_wins(draw):
    as_relief = draw("raking-light", relief=BADGE, awake=1)
    assert most_difference(draw("raking-light", logo=BADGE, relief=PETALS, awake=1), as_relief) == 0


def test_a_carved_lock_up_has_the_word_and_the_letters_on_the_badge(draw):
    pixels = draw("raking-light", logo=BADGE, word="Light", relief=PETALS, awake=1, grain=0)
    left, top, right, bottom = box_of(~where_is(pixels, pixels[0, 0], 30))
    assert right - left > 2.5 * (bottom - top)
    # A plain disc would be flat on top.
    quarter = (bottom - top) // 4
    assert np.ptp(pixels[top + quarter : top + 2 * quarter, left + quarter : left + 2 * quarter, 1]) > 40


def test_dark_plaster_is_visible_by_its_highlights(draw):
    pixels = draw("raking-light", logo=BADGE, awake=1, wall="#111111")
    assert pixels[0, 0].tolist() == [17, 17, 17]
    assert pixels.max() > 80
    assert (pixels[..., 0] > 40).mean() > 0.05


def test_a_mark_at_rest_is_as_crisp_as_the_mark_itself(draw, tmp_path):
    block = np.zeros((60, 60, 4))
    block[10:50, 10:50] = (*BADGE_RED, 255)
    pixels = draw("particles", logo=saved(tmp_path / "block.png", block), transparent=True)
    left, top, right, bottom = box_of(pixels[..., 3] > 0)
    assert right - left == bottom - top
    assert (pixels[top + 1 : bottom - 1, left + 1 : right - 1] == (*BADGE_RED, 255)).all()


@pytest.mark.parametrize("logo", [LINE, WORDMARK], ids=["line", "wordmark"])
def test_a_burst_leaves_nothing_of_a_mark_and_it_gathers_again(draw, logo):
    settings = {"logo": logo, "transparent": True, "count": 1500, "tap": [{"at": 0.1}], "reach": 8, "pull": 4}
    whole = draw("particles", 0, **settings)
    spray = draw("particles", 0.6, **settings)
    assert (spray[..., 3] > 100)[whole[..., 3] == 0].sum() > 100
    assert (draw("particles", 0.6, **settings, dot_size=0.05)[..., 3] > 100).sum() < 5
    assert most_difference(draw("particles", 3, **settings), whole) == 0


def test_a_turned_mark_lies_where_its_dots_do():
    scene = build_scene("particles", word="II", size="160x90", orbit=50, ghost=False, transparent=True, count=3000)
    with Renderer(scene) as renderer:
        solid = box_of(renderer.frame(2)[..., 3] > 128)
        with renderer.effect.gpu:
            dots = renderer.effect.state(2).layers[0][:, :2] * 90 + (80, 45)
    assert solid == pytest.approx((*dots.min(axis=0), *dots.max(axis=0)), abs=1.5)


@pytest.mark.parametrize(
    "given",
    [
        {"image": BADGE, "audio": "demo"},
        {"image": BADGE, "audio": "demo", "mode": "image"},
        {"word": "a", "audio": "demo"},
        {"logo": BADGE, "image": BADGE},
    ],
)
def test_what_does_not_combine_in_particles_is_one_error(given):
    with pytest.raises(InputError, match="do not combine") as error:
        build_scene("particles", **given)
    assert "Set mode" not in str(error.value)


def test_a_dropped_logo_has_no_fringe_of_the_fill(draw):
    pixels = draw("box-shadows", logo=PETALS, css="0 0 #0000", fill="white", ground="black")
    assert most_difference(draw("box-shadows", logo=PETALS, css="0 0 #0000", fill="red", ground="black"), pixels) == 0
