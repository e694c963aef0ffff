"""What lies past the trim. At 25.4 dpi a millimetre is a pixel."""

import numpy as np
import pytest
from lightrender import Renderer, build_scene
from PIL import Image
from support import frame, mean_difference, most_difference

BLEED = 8
PAGE = {"size": "48x64mm", "dpi": 25.4, "bleed": BLEED, "quality": "draft"}
RED, BLUE = [255, 0, 0], [0, 0, 255]


def fill(color, **more):
    return {"effect": "fill", "params": {"color": color}, **more}


def trimmed(pixels):
    return pixels[BLEED:-BLEED, BLEED:-BLEED]


def mirrored(pixels, across=BLEED):
    return np.pad(pixels, [(BLEED, BLEED), (across, across), (0, 0)], "symmetric")


def test_a_shader_goes_on(tmp_path):
    code = "void mainImage(out vec4 o, in vec2 p) { o = vec4((floor(p) + 100.) / 255., 0, 1); }"
    (tmp_path / "a.frag").write_text(code)
    pixels = frame(build_scene("shader", source=tmp_path / "a.frag", **PAGE))
    assert pixels[0, :, 0].tolist() == list(range(100 - BLEED, 148 + BLEED))
    assert pixels[::-1, 0, 1].tolist() == list(range(100 - BLEED, 164 + BLEED))


@pytest.mark.parametrize("as_layer", [False, True])
def test_a_cover_picture_shows_what_was_cropped_and_is_mirrored_where_it_ends(tmp_path, as_layer):
    photo = np.random.default_rng(1).integers(0, 256, (64, 48 + 2 * BLEED, 3), np.uint8)
    Image.fromarray(photo).save(tmp_path / "a.png")
    params = {"image": str(tmp_path / "a.png"), "fit": "cover"}
    layers = [fill("red"), {"effect": "picture", "params": params}, {"effect": "grain", "params": {"amount": 0}}]
    scene = build_scene("film", layer=layers, **PAGE) if as_layer else build_scene("picture", **params, **PAGE)
    assert most_difference(frame(scene), mirrored(photo, across=0)) == 0


def test_a_trail_runs_off_the_page():
    scene = build_scene("fade-motion", y=0.8, palette="amber", **PAGE | {"size": "160x120mm"})
    with Renderer(scene) as renderer:
        pixels = renderer.frame()
        assert (renderer.frame() == pixels).all()
    rows = pixels.mean(axis=(1, 2))
    assert rows[-3] > rows[2] + 10
    assert abs(rows[-BLEED] - rows[-BLEED - 1]) < 3


@pytest.mark.parametrize(("effect", "settings"), [("relay", {"card": False}), ("ray-trace", {"dots": 8})])
@pytest.mark.parametrize("bleed", [BLEED, 50])
def test_what_ends_at_its_frame_is_mirrored(effect, settings, bleed):
    scene = build_scene(effect, **PAGE | settings)
    expected = np.pad(frame(scene.replace(bleed=0)), [(bleed, bleed), (bleed, bleed), (0, 0)], "symmetric")
    assert np.ptp(expected) > 50
    assert most_difference(frame(scene.replace(bleed=bleed)), expected) <= 1


@pytest.mark.parametrize(
    "band",
    [
        {"y": 0.875, "height": 0.25},
        {"y": 0.87, "height": 0.26, "opacity": 0.9999},  # off the grid
        {"y": 0.89, "height": 0.25, "scale": 1.03},  # it ends inside the bleed
        {"y": 0.875, "height": 0.25, "mask": fill("white")},
        {"y": 0.875, "height": 0.25, "params": {"color": "blue"}, "layer": [fill("red")]},
    ],
)
@pytest.mark.parametrize("supersample", [1, 2])
def test_a_layer_that_reaches_an_edge_runs_on_past_it(band, supersample):
    pixels = frame(build_scene("film", layer=[fill("blue"), fill("red") | band], supersample=supersample, **PAGE))
    assert most_difference(pixels[BLEED + 50 :], RED) <= 1
    assert most_difference(pixels[: BLEED + 46], BLUE) == 0


def test_a_layer_short_of_the_edge_stays_and_a_disc_across_it_is_whole():
    layers = [fill("blue"), fill("red", width=44 / 48, height=0.25, y=0.25)]
    layers += [fill("lime", x=1, y=0.75, width=0.25, height=12 / 64, radius=0.5)]
    pixels = frame(build_scene("film", layer=layers, **PAGE))
    assert np.flatnonzero(pixels[BLEED + 16, :, 0]).tolist() == list(range(BLEED + 2, BLEED + 46))
    assert pixels[..., 1].sum() / 255 == pytest.approx(np.pi * 6**2, rel=0.02)


@pytest.mark.parametrize("way", ["push", "wipe", "dip", "relay"])
def test_a_transition_leaves_no_edge(way):
    shots = [fill("red", seconds=2), fill("blue", seconds=2, transition=way, transition_seconds=1)]
    pixels = frame(build_scene("film", shot=shots, **PAGE), 1.4)
    assert mean_difference(pixels, mirrored(trimmed(pixels))) < 0.5


def test_a_filter_redraws_the_bleed_too():
    layers = [fill("gray"), {"effect": "grain", "params": {"amount": 0.3, "coarseness": 8}}]
    pixels = frame(build_scene("film", layer=layers, **PAGE)).astype(float)
    assert pixels[:BLEED].std() == pytest.approx(trimmed(pixels).std(), rel=0.2)
    assert mean_difference(pixels, mirrored(trimmed(pixels))) > 1


def test_a_stacks_background_and_layers_reach_into_the_bleed():
    stack = {"stack": "column", "justify": "end", "layer": [fill("blue", height="10px")]}
    for layers in ([stack | {"background": "red", "padding": "4px 0 0"}], [fill("red"), stack]):
        pixels = frame(build_scene(layer=layers, **PAGE))
        assert (pixels[: -BLEED - 10] == RED).all()
        assert (pixels[-BLEED - 10 :] == BLUE).all()


def test_a_shadow_goes_on_past_the_trim():
    def page(size, bleed):
        card = fill("red", width="30px", height="56px", shadow="0 4px 10px blue")
        return frame(build_scene(layer=[fill("white"), card], **PAGE | {"size": size, "bleed": bleed}))

    assert most_difference(page("48x64mm", BLEED), page("64x80mm", 0)) <= 2
