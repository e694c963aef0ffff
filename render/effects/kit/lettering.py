"""Rasterises pieces of text as textures, and draws them in a colour."""

from collections.abc import Callable
from typing import NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from ...gpu.canvas import Canvas
from ...gpu.context import Gpu
from ...gpu.target import Box
from ...media.text import PixelGrid, TextPiece
from ...scene.color import Color

# Text that covers more than this many tiles is not kept whole. Only the part under each tile is rasterised.
MAX_TILES_KEPT = 2

# Makes a mask, such as an outline, from the coverage of the letters and the number of texels in an em.
MaskFilter = Callable[[NDArray[np.uint8], float], NDArray[np.uint8]]


class GlyphTextures(NamedTuple):
    """Rasterised text over `box` of the frame. Both textures have a transparent border of one texel around `box`."""

    mask: moderngl.Texture
    colors: moderngl.Texture | None  # the emoji, premultiplied
    box: tuple[float, float, float, float]
    texel_samples: float = 1


def can_keep_whole(gpu: Gpu, ink: Box, canvas: Canvas) -> bool:
    return max(ink.size) + 2 <= gpu.largest_texture and ink.area <= MAX_TILES_KEPT * canvas.tile.area


def rasterize(gpu: Gpu, piece: TextPiece, grid: PixelGrid, box: Box | None = None) -> GlyphTextures:
    """The whole piece, or the part of it inside `box`."""
    box = box or Box(*grid.pixel_box(piece.box))
    coverage, colors = piece.draw(grid, box)
    return GlyphTextures(gpu.padded_texture(coverage), None if colors is None else gpu.padded_texture(colors), box)


def coarse_mask(
    gpu: Gpu, piece: TextPiece, grid: PixelGrid, em_texels: float, reach_ems: float, make_mask: MaskFilter
) -> GlyphTextures:
    """A mask that reaches `reach_ems` beyond the letters, at a resolution of its own."""
    texel_samples = grid.scale_y / em_texels
    coarse = PixelGrid(*(value / texel_samples for value in grid))
    box = Box(*coarse.pixel_box(piece.box)).grown(reach_ems * em_texels + 1)
    mask = gpu.padded_texture(make_mask(piece.draw(coarse, box).coverage, em_texels))
    return GlyphTextures(mask, None, tuple(np.multiply(box, texel_samples)), texel_samples)


def draw_glyph_textures(
    gpu: Gpu, canvas: Canvas, textures: GlyphTextures, color: Color, opacity: float = 1.0, rise: float = 0.0
) -> None:
    """Draws over the canvas, `rise` samples above the text's own place."""
    left, top, right, bottom = np.add(textures.box, np.multiply((-1, -1, 1, 1), textures.texel_samples)).tolist()
    is_aligned = bool(rise == 0 and textures.texel_samples == 1)
    canvas.draw(
        gpu.program("text/stamp.frag", WITH_COLORS=textures.colors is not None, ALIGNED=is_aligned),
        Box.around(left, top - rise, right, bottom - rise),
        blend="over",
        mask=textures.mask,
        colors=textures.colors,
        box=(left, top - rise, right - left, bottom - top),
        tint=color.rgb,
        opacity=opacity * color.alpha,
    )
