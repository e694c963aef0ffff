"""Glyphs that are snapped to quarters of a pixel, so that they can be cached."""

import numpy as np
import pytest
from lightrender.media.text import PixelGrid, TextBlock
from lightrender.media.type import raster
from lightrender.scene.type import TypeStyle
from media.type.specimens import ARABIC
from PIL import Image

BOX = (0, 0, 400, 80)
PLACES = [PixelGrid(37.3, 37.3, 5 + step / 11, 5 + step / 7) for step in range(11)]


def piece_of(text, font="sans"):
    return TextBlock(text, TypeStyle((font,), by_metrics=True)).whole


def centre_of(coverage):
    return np.array([np.average(axis, weights=coverage) for axis in np.indices(coverage.shape)])


@pytest.mark.parametrize("grid", PLACES)
def test_snapping_moves_a_letter_by_at_most_an_eighth_of_a_pixel(grid):
    piece = piece_of("O")
    snapped, exact = (piece._replace(snaps=snaps).draw(grid, BOX).coverage for snaps in (True, False))
    assert np.abs(centre_of(snapped) - centre_of(exact)).max() <= 1 / 8 + 0.01
    assert snapped.mean() == pytest.approx(exact.mean(), rel=0.005)


def test_snapping_opens_no_seam_between_glyphs_that_touch():
    piece = piece_of("\N{ARABIC LETTER SEEN}" + 12 * "\N{ARABIC TATWEEL}" + "\N{ARABIC LETTER MEEM}", ARABIC)
    for grid in PLACES:
        level = grid._replace(y=5 + round(piece.glyphs[0].y * 37.3) - piece.glyphs[0].y * 37.3)
        snapped, exact = (piece._replace(snaps=snaps).draw(level, BOX).coverage for snaps in (True, False))
        middle = slice(*np.linspace(*Image.fromarray(exact).getbbox()[::2], 4).astype(int)[1:3])
        assert np.array_equal(snapped[:, middle], exact[:, middle])


def test_a_second_text_in_the_same_size_reuses_the_glyphs_of_the_first():
    for grid in PLACES:
        piece_of("number one").draw(grid._replace(y=5), BOX)
    drawn = raster._cached_cell.cache_info().misses
    assert piece_of("none bemoun").draw(PLACES[0], BOX).coverage.any()
    assert raster._cached_cell.cache_info().misses == drawn
