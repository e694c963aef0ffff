"""A placeholder for Shadertoy's font texture: a grid of 16 x 16 Latin-1 characters, ordered by their codes.

Red is the glyph's coverage. Alpha is the signed distance to its edge, with the edge at 0.5. Green and blue are the
gradient of that distance.
"""

from importlib import resources

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ....scene.type import BUNDLED_FONTS
from .noise import Texels

GRID = 16
OVERSAMPLING = 3  # glyphs are drawn this much larger, to make the distances accurate
# In units of a cell. Shaders place glyphs half a cell apart, which limits their width.
EM, BASELINE, MAX_WIDTH = 0.72, 0.75, 0.44


def atlas(side: int) -> Texels:
    cell = side // GRID
    font_file = resources.files("lightrender") / "media" / "fonts" / BUNDLED_FONTS["sans"]
    font = ImageFont.truetype(str(font_file), round(EM * cell * OVERSAMPLING), layout_engine=ImageFont.Layout.BASIC)
    cells = np.stack([_cell(_letter(font, chr(code), cell * OVERSAMPLING)) for code in range(GRID * GRID)])
    return cells.reshape(GRID, GRID, cell, cell, 4).swapaxes(1, 2).reshape(side, side, 4)


def _letter(font: ImageFont.FreeTypeFont, character: str, side: int) -> Texels:
    """The coverage of one glyph, centred in its cell and narrowed if it is too wide."""
    text = character if character.isprintable() else ""
    width = round(side * max(font.getlength(text) / (MAX_WIDTH * side), 1))
    image = Image.new("L", (width, side))
    ImageDraw.Draw(image).text((width / 2, BASELINE * side), text, 255, font, anchor="ms")
    return np.asarray(image.resize((side, side), Image.Resampling.BOX), np.float32) / 255


def _cell(coverage: Texels) -> Texels:
    side = len(coverage) // OVERSAMPLING
    inside = coverage > 0.5
    distance = (_distances(inside) - _distances(~inside)) / len(coverage)
    down, across = (np.gradient(distance * side, axis=axis) for axis in (0, 1))
    letter = coverage.reshape(side, OVERSAMPLING, side, OVERSAMPLING).mean(axis=(1, 3))
    planes = [letter, 0.5 + 0.5 * across, 0.5 + 0.5 * down, 0.5 + distance]
    return np.asarray(np.rint(255 * np.clip(np.dstack(planes), 0, 1)), np.uint8)


def _distances(to: Texels) -> Texels:
    """The distance from the centre of each texel to the nearest true pixel of `to`, capped at the cell's side.

    It is computed within each column first, and then across the rows.
    """
    side = len(to)
    positions = np.arange(side, dtype=np.float32)
    middles = slice(OVERSAMPLING // 2, None, OVERSAMPLING)
    rows = positions[:, None]
    above = rows - np.maximum.accumulate(np.where(to, rows, -side))
    below = np.minimum.accumulate(np.where(to, rows, 2 * side)[::-1])[::-1] - rows
    in_column = np.minimum(above, below)[middles]
    # The axes are the row, the candidate column, and the texel's own column.
    squares = in_column[:, :, None] ** 2 + (rows - positions[middles]) ** 2
    return np.asarray(np.clip(np.sqrt(squares.min(axis=1)) - 0.5, 0, side))
