from pathlib import Path

import numpy as np
import pytest
from lightrender.media.material import read_mark, read_picture, read_word
from lightrender.scene.type import TypeStyle
from PIL import Image, ImageFilter

LOGOS = Path(__file__).parents[1] / "logos"
SANS = TypeStyle()


def logo_of(path):
    return read_mark(None, path, SANS)


def raster_of(name, side):
    return Image.fromarray(np.uint8(read_picture(LOGOS / name).pixels(side) * 255 + 0.5))


def on_ground(image, color):
    return Image.alpha_composite(Image.new("RGBA", image.size, color), image).convert("RGB")


def test_a_word_alone_has_the_pixels_of_its_text():
    mark, text = read_mark("Typography", None, SANS, 1.5), read_word("Typography", SANS, 1.5)
    assert mark is read_mark("Typography", None, SANS, 1.5)
    assert mark.size == text.size
    for em_pixels in (0.3, 37.7):
        assert np.array_equal(mark.mask(em_pixels), text.mask(em_pixels))
        assert not mark.colors(em_pixels).any()


def test_a_logo_is_cropped_to_its_visible_pixels():
    mark = logo_of(LOGOS / "wordmark.svg")
    assert mark.size[0] / mark.size[1] == pytest.approx(423 / 92, rel=0.02)
    mask = mark.mask(60)
    assert all(edge.max() > 60 for edge in (mask[0], mask[-1], mask[:, 0], mask[:, -1]))


def test_a_badges_letters_keep_their_color_and_are_cut_out_of_its_stencil():
    badge = logo_of(LOGOS / "badge.svg")
    mask, stencil, colors = badge.mask(200), badge.stencil(200), badge.colors(200)
    letters = (colors == 255).all(axis=2)
    red = (colors == (0xE5, 0x34, 0x2B, 255)).all(axis=2)
    assert letters.mean() > 0.1
    assert red.mean() > 0.4
    assert mask[letters].min() == 255
    assert stencil[letters].max() < 5
    assert stencil[red].min() > 250
    petals = logo_of(LOGOS / "petals.svg")
    assert np.array_equal(petals.stencil(100), petals.mask(100))


@pytest.mark.parametrize(("ground", "name"), [("white", "a.png"), ("#102040", "b.png"), ("white", "c.jpg")])
def test_a_plain_ground_leaves_no_fringe(tmp_path, ground, name):
    clear = raster_of("petals.svg", 300)
    clear.save(tmp_path / "clear.png")
    on_ground(clear, ground).save(tmp_path / name, quality=90)

    def over_black(path):
        pixels = logo_of(path).logo.rgba(120, 120)
        return pixels[..., :3] * pixels[..., 3:]

    # A fringe would add light along every edge.
    assert over_black(tmp_path / name).mean() == pytest.approx(over_black(tmp_path / "clear.png").mean(), rel=0.03)
    colors = logo_of(tmp_path / name).colors(200)
    edge = colors[(colors[..., 3] > 60) & (colors[..., 3] < 200), :3]
    assert np.percentile(edge.min(axis=1), 90) < 110, "every petal has one dark channel, but a white fringe would not"


@pytest.mark.parametrize("ground", [None, "white"])
def test_soft_edges_stay_soft(tmp_path, ground):
    image = Image.new("RGBA", (200, 200))
    image.paste("black", (60, 60, 140, 140))
    image = image.filter(ImageFilter.GaussianBlur(10))
    (on_ground(image, ground) if ground else image).save(tmp_path / "soft.png")
    row = logo_of(tmp_path / "soft.png").mask(120)[63].astype(int)
    assert row[0] < 10
    assert row.max() > 250
    assert np.abs(np.diff(row)).max() < 15


def test_a_small_raster_is_enlarged_without_steps(tmp_path):
    raster_of("badge.svg", 48).save(tmp_path / "small.png")
    mask = logo_of(tmp_path / "small.png").mask(400).astype(int)
    assert mask.shape == (420, 420)
    assert np.abs(np.diff(mask)).max() < 128


def test_the_word_goes_under_the_logo_in_a_narrow_area_or_with_a_wordmark():
    beside = read_mark("Bloom", LOGOS / "petals.svg", SANS, 2.1).layout
    assert beside.word.left > beside.logo.width
    assert beside.logo.height > beside.word.height
    for logo, aspect in (("petals.svg", 0.6), ("wordmark.svg", 2.1)):
        mark = read_mark("Bloom", LOGOS / logo, SANS, aspect)
        logo_place, word = mark.layout.logo, mark.layout.word
        assert word.top > logo_place.height
        assert word.left + word.width / 2 == pytest.approx(logo_place.left + logo_place.width / 2)
        word_rows = slice(round(word.top * 50), None)
        assert mark.mask(50)[word_rows].any()
        assert not mark.colors(50)[word_rows].any()
