"""Draws glyphs with HarfBuzz's rasteriser. Any rectangle can be drawn alone, so huge text costs only what is visible."""

import io
import math
from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
import uharfbuzz as hb
from numpy.typing import NDArray
from PIL import Image

from ...arrays import Rectangle
from .face import unreadable_font
from .font import UNITS_PER_EM, FontInstance
from .shaping import Glyph

CELL_SIDE = 512  # in pixels; a larger glyph is drawn in cells, also because HarfBuzz refuses to draw large images
# HarfBuzz approximates curves with straight segments, which show in small letters. Those are drawn larger and reduced.
SMOOTH_EM_PIXELS, MAX_SUPERSAMPLING = 1024, 4
MAX_CACHED_EM_PIXELS, CACHED_GLYPHS = 200, 2048  # at most about 30 MB of letters
SNAPPED_POSITIONS, EXACT_POSITIONS = 4, 1024  # the number of places inside a pixel at which a glyph can begin
MIN_SIDE_BEARING = 0.002  # in ems; a glyph with less space at one side counts as touching its neighbour
PROBE_PIXELS = 400  # the size at which a glyph is drawn to find its ink
WHITE = hb.Color(255, 255, 255, 255)

EmBox = tuple[float, float, float, float]  # left, top, right and bottom, with y pointing down


class PixelGrid(NamedTuple):
    """Maps ems to pixels: the number of pixels per em along each axis, and the pixel position of the origin."""

    scale_x: float
    scale_y: float
    x: float = 0
    y: float = 0

    def with_origin_at(self, x_ems: float, y_ems: float) -> "PixelGrid":
        return PixelGrid(self.scale_x, self.scale_y, self.x + x_ems * self.scale_x, self.y + y_ems * self.scale_y)

    def pixel_box(self, box: EmBox) -> Rectangle:
        """The pixels that `box` touches."""
        start, end = self.with_origin_at(*box[:2]), self.with_origin_at(*box[2:])
        return math.floor(start.x), math.floor(start.y), math.ceil(end.x), math.ceil(end.y)


class Bitmap(NamedTuple):
    coverage: NDArray[np.uint8]  # of all glyphs; colour glyphs contribute their silhouettes
    colors: NDArray[np.uint8] | None  # the colour glyphs alone, as premultiplied RGBA; None if there are none


def draw_glyphs(glyphs: Iterable[Glyph], grid: PixelGrid, box: Rectangle, snaps: bool = False) -> Bitmap:
    """Draws the part of the glyphs that lies inside `box`.

    With `snaps`, small glyphs move to the nearest quarter of a pixel, as in a browser, so that most are already cached.
    """
    left, top, right, bottom = box
    coverage = np.zeros((bottom - top, right - left), np.uint8)
    colors = None
    is_small = grid.scale_y <= MAX_CACHED_EM_PIXELS
    draw_cell = _cached_cell if is_small else _draw_glyph
    rows = SNAPPED_POSITIONS if snaps and is_small else EXACT_POSITIONS
    for font, glyph, _, x_ems, y_ems in glyphs:
        columns = EXACT_POSITIONS if _may_join(font, glyph) else rows
        x, column = divmod(round((grid.x + x_ems * grid.scale_x) * columns), columns)
        y, row = divmod(round((grid.y + y_ems * grid.scale_y) * rows), rows)
        own_grid = PixelGrid(grid.scale_x, grid.scale_y, column / columns, row / rows)
        for cell in _cells(font, glyph, own_grid):
            cell_left, cell_top = x + cell[0], y + cell[1]
            first, last = max(cell_left, left), min(x + cell[2], right)
            upper, lower = max(cell_top, top), min(y + cell[3], bottom)
            if first >= last or upper >= lower:
                continue
            pixels = draw_cell(font, glyph, own_grid, cell)
            pixels = pixels[upper - cell_top : lower - cell_top, first - cell_left : last - cell_left]
            area = slice(upper - top, lower - top), slice(first - left, last - left)
            # Coverage is added, not blended, so that no seam shows where two joined letters meet inside a pixel.
            covered = coverage[area]
            covered += np.minimum(pixels[..., -1], ~covered)
            if pixels.shape[2] == 4:
                colors = np.zeros((*coverage.shape, 4), np.uint8) if colors is None else colors
                colors[area] = pixels + colors[area] * (255 - pixels[..., 3:]).astype(np.uint16) // 255
    return Bitmap(coverage, colors)


@lru_cache(maxsize=CACHED_GLYPHS)
def _cells(font: FontInstance, glyph: int, grid: PixelGrid) -> list[Rectangle]:
    """Cuts a glyph's box into cells.

    HarfBuzz rounds differently where it clips an outline. Fixed cells give the same pixels whichever part is requested.
    """
    ink = glyph_ink(font, glyph)
    left, top, right, bottom = grid.pixel_box(ink) if ink else (0, 0, 0, 0)
    corners = product(range(left, right, CELL_SIDE), range(top, bottom, CELL_SIDE))
    return [(x, y, min(x + CELL_SIDE, right), min(y + CELL_SIDE, bottom)) for x, y in corners]


@lru_cache(maxsize=4096)
def _may_join(font: FontInstance, glyph: int) -> bool:
    """Whether a glyph's ink reaches its neighbours, as in Arabic. Snapping such a glyph could open a seam."""
    ink = glyph_ink(font, glyph)
    advance = font.harfbuzz.get_glyph_h_advance(glyph) / UNITS_PER_EM
    return ink is not None and min(ink[0], advance - ink[2]) < MIN_SIDE_BEARING


@lru_cache(maxsize=4096)
def glyph_ink(font: FontInstance, glyph: int) -> EmBox | None:
    """The bounds of a glyph's ink, relative to its origin on the baseline. None if the glyph is blank.

    The font's declared bounds are exact for most outlines, but they include the transparent border of an emoji and are
    too wide for a synthetic italic. So the glyph is drawn once, and each declared side is kept only if the ink confirms it.
    """
    declared = _declared_bounds(font, glyph)
    side = max(declared[2] - declared[0], declared[3] - declared[1])
    if side <= 0:
        return None
    scale = PROBE_PIXELS / side
    grid = PixelGrid(scale, scale)
    left, top, right, bottom = grid.pixel_box(declared)
    margin = PROBE_PIXELS // 8
    probe = left - margin, top - margin, right + margin, bottom + margin
    found = Image.fromarray(_draw_glyph(font, glyph, grid, probe, supersample=False)[..., -1]).getbbox()
    if found is None:
        return None
    measured = np.add(found, probe[:2] * 2) / scale
    return tuple(np.where(np.abs(measured - declared) * scale < 1.5, declared, measured).tolist())


def _declared_bounds(font: FontInstance, glyph: int) -> EmBox:
    extents = font.harfbuzz.get_glyph_extents(glyph)
    if not extents:
        return 0, 0, 0, 0
    left, top = extents.x_bearing / UNITS_PER_EM, -extents.y_bearing / UNITS_PER_EM
    return left, top, left + extents.width / UNITS_PER_EM, top - extents.height / UNITS_PER_EM


def _draw_glyph(
    font: FontInstance, glyph: int, grid: PixelGrid, box: Rectangle, supersample: bool = True
) -> NDArray[np.uint8]:
    """Returns one channel of coverage for a plain glyph, or premultiplied RGBA for a colour glyph."""
    if picture := _embedded_picture(font, glyph):
        return _resample_picture(picture, _declared_bounds(font, glyph), grid, box)
    factor = min(MAX_SUPERSAMPLING, math.ceil(SMOOTH_EM_PIXELS / grid.scale_y)) if supersample else 1
    scale_x, scale_y, x, y = (value * factor for value in grid)
    transform = scale_x / UNITS_PER_EM, 0, 0, -scale_y / UNITS_PER_EM, x, y
    left, top, right, bottom = (side * factor for side in box)
    in_color = font.face.is_color_glyph(glyph)
    size = right - left, bottom - top
    rasterizer = hb.RasterPaint() if in_color else hb.RasterDraw()
    rasterizer.transform = transform
    rasterizer.extents = hb.RasterExtents(left, top, *size, 0)
    if in_color:
        rasterizer.foreground = WHITE
        rasterizer.paint_glyph(font.harfbuzz, glyph)
    else:
        rasterizer.draw_glyph(font.harfbuzz, glyph)
    mode, layout = ("RGBa", "BGRa") if in_color else ("L", "L")
    drawn = rasterizer.render()
    image = (
        Image.frombytes(mode, size, drawn.buffer, "raw", layout, drawn.extents.stride)
        if drawn
        else Image.new(mode, size)
    )
    return np.atleast_3d(np.asarray(image.reduce(factor)))


_cached_cell = lru_cache(maxsize=CACHED_GLYPHS)(_draw_glyph)


@lru_cache(maxsize=32)
def _embedded_picture(font: FontInstance, glyph: int) -> Image.Image | None:
    """A bitmap font's picture of a glyph, in the middle of a transparent image three times as wide and as tall."""
    png = font.harfbuzz.get_glyph_color_png(glyph).data if font.face.tables.has_color_png else None
    if not png:
        return None
    try:
        picture = Image.open(io.BytesIO(png), formats=["PNG"]).convert("RGBA").convert("RGBa")
        return picture.crop((-picture.width, -picture.height, 2 * picture.width, 2 * picture.height))
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise unreadable_font(font.face.path, error) from error


def _resample_picture(padded: Image.Image, bounds: EmBox, grid: PixelGrid, box: Rectangle) -> NDArray[np.uint8]:
    start, end = grid.with_origin_at(*bounds[:2]), grid.with_origin_at(*bounds[2:])
    in_picture_sizes = np.subtract(box, (start.x, start.y) * 2) / ((end.x - start.x, end.y - start.y) * 2)
    source = np.clip((in_picture_sizes + 1) / 3, 0, 1) * (padded.size * 2)
    pixels = np.asarray(padded.resize((box[2] - box[0], box[3] - box[1]), Image.Resampling.BICUBIC, tuple(source)))
    # The filter's overshoot may leave a colour above its alpha.
    return np.asarray(np.minimum(pixels, pixels[..., 3:]))
