"""Heights for the rosette, a word or a user's picture."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...gpu.context import Gpu
from ...gpu.target import Target
from ...media.text import Text
from ...scene.pointer import Floats
from .artwork import Artwork
from .params import RakingLightParams
from .sheet import COARSEST, Sheet

# A mark leaves more wall around it than the round rosette does. It is fitted into this much of the room.
MARK_SHARE = 0.86
LOW_WORD = 0.55  # of the room's height, so that a short word is not a giant
FINEST_OUTLINE = 2048  # texels a side: plaster has no sharper edge
GRAIN = 0.7


class Relief(NamedTuple):
    sheet: Sheet
    heights: Target


def carve(gpu: Gpu, params: RakingLightParams, seed: int, room: Floats, side_pixels: float) -> Relief:
    """`room` is what the relief may fill, in relief sides."""
    sign = -1.0 if params.invert else 1.0
    if params.word:
        text = Text(params.word, params.font)
        limit = room * (MARK_SHARE, LOW_WORD if "\n" not in params.word.strip() else MARK_SHARE)
        sheet = Sheet(gpu, _fitted(text.size, limit), side_pixels)
        mask = text.mask(min(sheet.density, FINEST_OUTLINE) * sheet.relief_size[0] / text.size[0]) / np.float32(255)
        shader, uniforms = "mark", _mark(sheet, np.dstack([mask, np.zeros_like(mask)]), sign)
    elif params.relief:
        artwork = Artwork(params.relief, params.relief_kind)
        sheet = Sheet(gpu, _fitted(artwork.size, room * (MARK_SHARE if artwork.is_mark else 1)), side_pixels)
        if artwork.is_mark:
            layers = artwork.layers(min(sheet.density, FINEST_OUTLINE) * sheet.relief_size.max())
            shader, uniforms = "mark", _mark(sheet, layers, sign)
        else:
            heights, step = artwork.heights(sheet.density * sheet.relief_size.max())
            shader, uniforms = "height_map", _height_map(sheet, heights, step) | {"top": sign}
    else:
        sheet, shader, uniforms = Sheet(gpu, np.ones(2), side_pixels), "rosette", {"top": sign}
    uniforms |= {"grain": GRAIN * params.grain, "texels_a_side": sheet.density, "seed": seed}
    return Relief(sheet, sheet.filled(sheet.density, 1, shader, **uniforms))


def _fitted(size: tuple[float, float], room: Floats) -> Floats:
    return np.array(size) * float((room / size).min())


def _laid(sheet: Sheet, pixels: NDArray[np.float32], density: int, *, cut: bool) -> Target:
    """A picture in the middle of the sheet, with nothing around it."""
    border = 3  # beyond the reach of a cubic read
    padded = np.pad(pixels, ((border, border), (border, border), (0, 0)))
    size = sheet.relief_size * padded.shape[1::-1] / pixels.shape[1::-1]
    return sheet.filled(density, pixels.shape[2], "lay", picture=sheet.gpu.texture(padded), picture_size=size, CUT=cut)


def _mark(sheet: Sheet, layers: NDArray[np.float32], sign: float) -> dict[str, Any]:
    density, pixels_a_side = min(sheet.density, FINEST_OUTLINE), layers.shape[1] / sheet.relief_size[0]
    weights = {COARSEST << level: float(COARSEST << level) for level in range((density // COARSEST).bit_length())}
    inside = sheet.blurred(_laid(sheet, layers, density, cut=bool(pixels_a_side < 0.8 * density)), weights)
    # A stroke's area over its outline is half its width. Bold marks are rounder and stand higher than fine ones.
    outline = np.hypot(*np.gradient(np.pad(layers, ((2, 2), (2, 2), (0, 0))), axis=(0, 1))).sum(axis=(0, 1))
    half_strokes = layers.sum(axis=(0, 1)) / np.maximum(outline, 1) / pixels_a_side
    tops = np.clip(3.6 * np.sqrt(half_strokes), 0.3, 0.8) * sign
    if half_strokes[1] > 0:
        tops *= (0.7, 0.8)
    roundings = np.clip(1.2 * half_strokes, 0.006, 0.05)
    return {"inside": inside, "full_sum": sum(weights.values()), "roundings": roundings, "tops": tops}


def _height_map(sheet: Sheet, heights: NDArray[np.float32], step: float) -> dict[str, Any]:
    laid = _laid(sheet, heights[..., None], sheet.density, cut=False)
    return {"narrow": laid, "wide": sheet.blurred(laid, {128: 1.0}), "half_step": step / 2}
