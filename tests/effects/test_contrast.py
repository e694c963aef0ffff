"""Colours that the user leaves on auto contrast with the colours, artwork and layers that the user gave."""

import numpy as np
import pytest
from clips import encode
from film_support import fill, film, picture, text
from lightrender import Renderer, build_scene
from lightrender.effects import effect_class, effect_names, params_class
from lightrender.effects.kit.contrast import contrast_ratio
from lightrender.scene.color import Color
from PIL import Image, ImageDraw
from support import frame, frames, most_difference

READABLE = 3  # WCAG's contrast ratio for large text
LOGO_COLORS = {"black": "#000000", "white": "#ffffff", "navy": "#101040", "yellow": "#ffd400"}
# A shader draws only what its source says, so it has no subject of its own.
SUBJECTS = [
    (effect, name)
    for effect in effect_names()
    for name in ("logo", "image", "word")
    if name in params_class(effect).model_fields and effect != "shader"
]


@pytest.fixture(scope="module")
def draw():
    with Renderer(build_scene("fill", size="16x16")) as renderer:

        def drawn(scene, time=1):
            renderer.update(scene)
            return renderer.frame(time)

        yield drawn


@pytest.fixture(scope="module")
def logos(tmp_path_factory):
    """For each colour, a lopsided logo and its mirror image."""
    folder, paths = tmp_path_factory.mktemp("logos"), {}
    for name, color in LOGO_COLORS.items():
        image = Image.new("RGBA", (160, 90))
        ImageDraw.Draw(image).polygon([(30, 15), (130, 15), (130, 25), (80, 25), (80, 75), (30, 75)], color)
        paths[name] = [folder / f"{name}-{side}.png" for side in ("left", "right")]
        image.save(paths[name][0])
        image.transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(paths[name][1])
    return paths


def alone(effect, **settings):
    return build_scene(effect, **{"size": "160x90", "quality": "draft", "ghost": False} | settings)


def luminance(pixels):
    encoded = np.asarray(pixels, float)[..., :3] / 255
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4) @ (0.2126, 0.7152, 0.0722)


def contrast(pixels):
    """Between the lightest and the darkest hundredth of a picture."""
    darkest, lightest = np.percentile(luminance(pixels), (1, 99))
    return (lightest + 0.05) / (darkest + 0.05)


def bar(keys=None, **params):
    """A text layer whose word covers the middle of the frame with one solid upright stroke."""
    return text("I", {"font": "sans-bold", **params}, **keys or {})


def is_white(pixels):
    return pixels[45, 80, :3].min() > 250


def is_dark(pixels):
    return pixels[45, 80, :3].max() < 30


@pytest.mark.parametrize("beneath", [None, "default", "black", "white"])
@pytest.mark.parametrize(("effect", "subject"), SUBJECTS)
def test_no_subject_vanishes_on_a_default_ground_or_as_a_layer(draw, logos, effect, subject, beneath):
    """A subject is visible if the picture changes strongly when the subject is mirrored."""
    extras = [{}, {"logo_colors": True}] if (effect, subject) == ("fade-motion", "logo") else [{}]
    if effect == "outline":  # its mark starts undrawn
        extras = [{"draw_seconds": 0, "fill_seconds": 0}]
    pairs = {"word": ["WWW......", "......WWW"]} if subject == "word" else logos
    lower = fill(beneath) if beneath != "default" else {"effect": "fill"}
    for extra in extras:
        for name, pair in pairs.items():
            # The ghost is on, as it is by default: raking-light is meant to be almost invisible without any light.
            layers = [{"effect": effect, "params": {subject: str(one), **extra}} for one in pair]
            left, right = (draw(film(*([lower] if beneath else []), layer), 0.1).astype(int) for layer in layers)
            strong = 25 if effect == "raking-light" else 60  # white plaster on a white wall shows only by its shadows
            assert (np.abs(left - right).max(axis=2) > strong).mean() > 0.005, (name, extra)


@pytest.mark.parametrize(
    ("effect", "settings"),
    [
        *(("text", {"ground": color}) for color in ("white", "#ffd400", "#999", "navy", "#fffc")),
        *(("text", {"color": color}) for color in ("black", "navy", "#444", "gold")),
        *(("relay", {"card_color": "white", "ground": "white", "font_size": 0.6}),),
        *(("relay", {"label_color": "black", "card_width": 1, "card_height": 1, "font_size": 0.6}),),
        ("fade-motion", {"ground": "yellow"}),
        ("fade-motion", {"ground": "#00c080"}),
        ("fade-motion", {"word_color": "black"}),
        ("fade-motion", {"trail_color": "black"}),
        ("box-shadows", {"word": "drop", "ground": "#fff6e3", "css": "0 0 #0000"}),
        ("box-shadows", {"word": "drop", "fill": "#21164a", "css": "0 0 #0000"}),
        ("particles", {"word": "dots", "ground": "white"}),
    ],
    ids=str,
)
def test_an_auto_color_contrasts_with_the_color_that_was_set(draw, effect, settings):
    for time in (1, 3):
        assert contrast(draw(alone(effect, **settings), time)) >= READABLE


def test_auto_colors_keep_the_usual_look_where_it_is_readable(draw):
    assert draw(alone("text", ground="#3d3dff")).max() == 255
    assert draw(alone("text", color="gold"))[0, 0].tolist() == [0, 0, 0]
    assert is_dark(draw(alone("text", word="I", font="sans-bold", color="black", ground="black")))


@pytest.mark.parametrize("settings", [{"ink": "white"}, {"paper": "black"}, {"ink": "yellow"}], ids=str)
def test_halftones_ink_and_paper_contrast(draw, logos, settings):
    assert contrast(draw(alone("halftone", image=logos["white"][0], **settings))) >= READABLE


def test_relays_word_and_logo_show_on_a_pale_image(draw, logos, tmp_path):
    Image.new("RGB", (160, 90), "white").save(tmp_path / "page.png")
    for subject in ({"word": "HI"}, {"logo": logos["white"][0]}):
        pixels = draw(alone("relay", image=tmp_path / "page.png", font_size=0.5, **subject))
        assert contrast(pixels[25:65, 50:110]) >= READABLE


@pytest.mark.parametrize("lower", ["white", "black"])
def test_relays_bare_light_shows_on_any_backdrop(draw, lower):
    light = {"effect": "relay", "params": {"card": False}, "message": [{"at": 0}]}
    assert most_difference(draw(film(fill(lower), light), 0.6), draw(film(fill(lower)))) > 120


@pytest.mark.parametrize(
    ("effect", "start", "name", "end"),
    [
        ("text", {}, "ground", "white"),
        ("text", {"color": "white"}, "color", "black"),
        ("text", {}, "color", "navy"),
        ("relay", {"font_size": 0.6, "card_width": 1, "card_height": 1}, "card_color", "white"),
        ("fade-motion", {"word_color": "white"}, "word_color", "black"),
    ],
    ids=str,
)
def test_an_auto_color_follows_a_keyframed_one(effect, start, name, end):
    scene = alone(effect, **start, keyframe=[{"at": 1, "params": {name: end}}], seconds=1.2, fps=10)
    assert min(map(contrast, frames(scene))) >= READABLE


def test_fading_text_in_from_transparent_does_not_flash_the_ground():
    scene = alone("text", color="transparent", keyframe=[{"at": 1, "params": {"color": "white"}}], seconds=1, fps=4)
    assert not any(pixels[0, 0].any() for pixels in frames(scene))


def test_a_black_logo_in_transparent_footage_gets_a_light_ground(draw, logos, tmp_path):
    first, second = map(Image.open, logos["black"])
    first.save(tmp_path / "logo.webp", save_all=True, append_images=[second], duration=500, lossless=True)
    assert contrast(draw(alone("picture", image=tmp_path / "logo.webp"), 0.2)) > 20


def test_a_dark_photo_keeps_its_black_bars_and_a_set_ground_keeps_a_logo_as_it_is(draw, logos, tmp_path):
    Image.new("RGB", (40, 40), "#101010").save(tmp_path / "night.png")
    assert draw(alone("picture", image=tmp_path / "night.png")).max() == 16
    logo = {"effect": "picture", "params": {"image": str(logos["black"][0]), "ground": "black"}}
    assert not draw(film(fill("black"), logo)).any()


PALE = fill("#f0ece4")
BACKDROPS = {
    "a pale fill": ([PALE, bar()], is_dark),
    "a dark fill": ([fill("#203060"), bar()], is_white),
    "plaster": ([{"effect": "raking-light", "params": {"word": "."}}, bar()], is_dark),
    "a small pale box": ([fill("black"), fill("white", width=0.2), bar()], is_dark),
    "a pale box elsewhere": ([fill("black"), fill("white", x=0.2, width=0.4), bar()], is_white),
    "a pale layer that has gone": ([fill("black"), fill("white", seconds=0.5), bar({"at": 0.5})], is_white),
    "a pale layer above": ([fill("black"), bar(), fill("white", at=3)], is_white),
    "its parent's own effect": ([PALE | {"layer": [bar()]}], is_dark),
    "what is beneath its group": ([PALE, {"width": 0.5, "rotate": 90, "layer": [{"layer": [bar()]}]}], is_dark),
    "what is beneath its pane of glass": ([PALE, {"effect": "blur", "width": 0.5, "layer": [bar()]}], is_dark),
    "a filtered fill": ([fill("black"), {"effect": "halftone", "params": {"ink": "white", "paper": "#eee"}}, bar()], is_dark),
    "a blend that only darkens": ([PALE, bar({"blend": "multiply"})], is_dark),
    "a blend that only lightens": ([fill("#999"), bar({"blend": "screen"})], is_white),
}  # fmt: skip


@pytest.mark.parametrize(("layers", "expected"), BACKDROPS.values(), ids=BACKDROPS)
def test_text_takes_the_color_that_is_readable_on(draw, layers, expected):
    assert expected(draw(film(*layers)))


def test_captions_follow_their_own_shots_and_a_changed_backdrop(draw):
    shots = [fill("white", seconds=1), fill("black", seconds=1)]
    scene = film(bar({"seconds": 1}), bar({"at": 1}), shot=shots)
    assert is_dark(draw(scene, 0.5))
    assert is_white(draw(scene, 1.5))
    assert is_white(draw(film(bar({"seconds": 1}), shot=shots[::-1]), 0.5))


def test_text_on_an_even_backdrop_or_with_a_set_color_has_no_outline(draw):
    assert most_difference(draw(film(fill("#345"), bar())), draw(film(fill("#345"), bar(color="white")))) == 0
    halves = fill("linear-gradient(black 50%, white 50%)")
    assert draw(film(halves, bar(color="white")))[50:].min() == 255


@pytest.mark.parametrize("keys", [{}, {"enter": "letters", "enter_seconds": 1.01}], ids=["whole", "entering"])
def test_text_is_outlined_where_no_color_is_readable_everywhere(draw, keys):
    pixels = draw(film(fill("linear-gradient(black 50%, white 50%)"), text("HH", **keys)))
    assert min(contrast(pixels[10:40]), contrast(pixels[50:80])) >= READABLE


@pytest.mark.parametrize("beneath", ["footage", "keyframes", "shots"])
def test_text_stays_readable_and_steady_over_a_backdrop_that_turns_white_late(tmp_path, beneath):
    if beneath == "footage":
        levels = np.repeat([0, 255], [240, 60]).astype(np.uint8)
        clip = encode(tmp_path / "a.mp4", np.broadcast_to(levels[:, None, None, None], (300, 18, 32, 3)))
        scene = film(picture(clip), bar())
    elif beneath == "keyframes":
        scene = film(fill("black", keyframe=[{"at": 8, "ease": "hold", "params": {"color": "white"}}]), bar())
    else:
        scene = film(bar(), shot=[fill("black", seconds=8.5), fill("white", seconds=0.3), fill("black", seconds=20)])
    with Renderer(scene) as renderer:
        early, late = renderer.frame(1), renderer.frame(8.6)
    assert min(contrast(early), contrast(late)) >= READABLE
    assert most_difference(early[45, 80], late[45, 80]) == 0
    part = frames(scene.replace(start=8.6, seconds=0.2, fps=5))[0]
    assert most_difference(part, late) == most_difference(frame(scene, 8.6, tile=(50, 36)), late) == 0
    assert most_difference(frame(scene.replace(size="480x270"), 8.6)[135, 240], late[45, 80]) == 0


def test_the_backdrop_is_measured_once_and_not_for_each_frame(monkeypatch):
    def draws_for(seconds):
        calls.clear()
        frames(film(PALE, bar({"keyframe": [{"at": 5, "x": 0.7}]}), seconds=seconds))
        return len(calls)

    calls, draw_fill = [], effect_class("fill").draw
    monkeypatch.setattr(effect_class("fill"), "draw", lambda *arguments: calls.append(draw_fill(*arguments)))
    assert draws_for(1) == draws_for(0.2) > 2


def test_many_stacked_captions_do_not_measure_each_other_exponentially(draw):
    assert is_dark(draw(film(PALE, *(text(".", {"align": "left", "font_size": 0.1}) for _ in range(20)), bar())))


@pytest.mark.parametrize("lower", ["#111", "white", "#3d7bff", "linear-gradient(90deg, black 50%, white 50%)"])
def test_fade_motions_default_palettes_stay_visible_as_a_layer(lower):
    with Renderer(film(fill(lower), {"effect": "fade-motion"})) as renderer:
        for time in np.arange(0.17, 15, 1):  # every palette, and the middle of every wash
            word = renderer.frame(time)[28:46]
            assert min(contrast(word[:, 40:76]), contrast(word[:, 84:120])) >= READABLE, time


def test_a_transparent_fade_motion_shows_on_any_page_or_suits_the_given_one():
    def on_page(pixels, page):
        return pixels[..., :3] * (pixels[..., 3:] / 255) + page * (1 - pixels[..., 3:] / 255)

    for pixels in frames(alone("fade-motion", transparent=True, start=1, speed=2, seconds=4, fps=1)):
        assert min(contrast(on_page(pixels, 0)), contrast(on_page(pixels, 255))) >= READABLE
    for pixels in frames(alone("fade-motion", transparent=True, ground="black", start=1, speed=2, seconds=2, fps=1)):
        assert contrast(on_page(pixels, 0)) > 12


LIGHTS = {
    "bars": ("waveform", {}),
    "warm bars": ("waveform", {"look": "warm"}),
    "line": ("waveform", {"mode": "line", "count": 1, "thickness": 1}),
    "ring": ("waveform", {"mode": "ring", "count": 24}),
    "border": ("outline", {"base": 1, "line_width": 0.03, "margin": 0.2}),
    "siri word": ("outline", {"word": "Hi", "look": "siri", "fill": 0, "base": 1, "line_width": 0.03, "margin": 0.2}),
}
GROUNDS = ["#2f6bff", "#ff3d9a", "#ff7a30", "#888888", "#ffe7cc", "#2fd8ff", "white", "#0b0b0d"]


def share_of_strokes_lost(draw, light, beneath, time):
    """Of the pixels that the strokes cover, the share whose contrast with what they cover is under 1.5."""
    effect, params = LIGHTS[light]
    strokes = draw(alone(effect, **params, glow=0, transparent=True, size="320x180"), time)[..., 3] > 200
    lit, bare = (
        draw(film(beneath, *layers, size="320x180"), time)[strokes] / 255
        for layers in ([{"effect": effect, "params": params}], [])
    )
    return np.mean(contrast_ratio(lit, bare) < 1.5)


@pytest.mark.parametrize("light", LIGHTS)
def test_a_light_shows_over_the_default_gradient_and_over_any_plain_colour(draw, light):
    cases = [({"effect": "gradient"}, time) for time in (4, 5.5, 7, 9)] + [(fill(one), 5.5) for one in GROUNDS]
    lost = {str(case): share_of_strokes_lost(draw, light, *case) for case in cases}
    assert max(lost.values()) < 0.1, lost


@pytest.mark.parametrize("ground", GROUNDS)
@pytest.mark.parametrize("look", ["warm", "siri"])
def test_a_light_shows_on_a_ground_of_its_own_colour(draw, look, ground):
    middle = draw(alone("waveform", look=look, ground=ground, thickness=1, bands=1))[45, 20:140] / 255
    assert contrast_ratio(middle, Color.parse(ground).rgb).min() >= 1.5


def test_a_lights_own_colours_are_kept_on_any_backdrop(draw):
    bars = {"effect": "waveform", "params": {"colors": "#2f6bff", "thickness": 1, "count": 5}}
    assert draw(film(fill("#3a35f5"), bars))[45, 80].tolist() == [47, 107, 255]


def test_a_light_suits_the_part_of_the_backdrop_that_it_covers(draw):
    card = fill("white", width=0.9, height=0.9)
    border = {"effect": "outline", "params": {"base": 1, "line_width": 0.03, "glow": 0}}
    on_frame, on_black = (draw(film(fill("black"), *beneath, border)) for beneath in ([card], []))
    assert most_difference(on_frame[:3], on_black[:3]) <= 1


def test_white_strokes_get_a_shadow_where_the_backdrop_is_white_too(draw):
    bars = {"effect": "waveform", "params": {"mirror": False}}
    beneath = fill("linear-gradient(90deg, #222, #777, white, #777, #222)")
    middle = draw(film(beneath, bars, size="640x360"))[180, 313:327] / 255
    assert contrast_ratio(middle.max(axis=0), middle.min(axis=0)) >= 1.5


@pytest.mark.parametrize(("color", "is_reversed"), [("black", True), ("navy", True), ("yellow", False)])
def test_an_outlined_logo_is_reversed_if_a_large_part_of_its_backdrop_would_hide_it(draw, logos, color, is_reversed):
    beneath = fill("linear-gradient(90deg, #080818 42%, #c03070 42%)")
    pixels = draw(film(beneath, {"effect": "outline", "params": {"logo": logos[color][0]}}), 5)
    assert Color(*pixels[45, 40] / 255).hex == ("#ffffff" if is_reversed else LOGO_COLORS[color])
