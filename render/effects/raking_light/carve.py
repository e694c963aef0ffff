"""Carves a relief: bakes a texture of heights for the rosette, a word, a logo or a height map."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats
from ...gpu.context import Gpu
from ...gpu.target import Target
from ...media.material import Mark, StillImage
from .artwork import HeightMap, height_map_of, mark_planes
from .sheet import COARSEST, MARGIN, Sheet

MARK_SHARE = 0.86  # a mark fills this share of the space, because it needs more wall around it than the round rosette
MAX_LINE_HEIGHT = 0.55  # as a share of the space, so that a short word does not become huge
MAX_OVERSAMPLING = 4  # artwork is rasterised at most this many times finer than it is shown
MAX_OUTLINE_DENSITY = 2048  # texels per side. Plaster has no sharper edges
SHEER_DENSITY = 1000  # finer blurs get less weight, or else a mark's sides would end in a jagged cliff
GRAIN = 0.55
BYTE_STEP = 1 / 255
# A photograph's tones are not heights, and would be all cliffs. They are carved low and soft, like the head on a coin.
PHOTO_TOP, PHOTO_BLUR = 0.3, {512: 0.4, 256: 0.35, 64: 0.25}
# The blur that rounds the steps between a logo's colours. Its faint wide part reaches strokes too thin to have a colour.
SHOULDER = {256: 0.5, 128: 0.5, COARSEST: 0.001}

# A word or logo, a height map, or None for the rosette.
Subject = Mark | StillImage | None


@dataclass(frozen=True, eq=False)
class Relief:
    sheet: Sheet
    heights: Target


class Carving(NamedTuple):
    """All the inputs of a relief, which are also its cache key."""

    subject: Subject
    invert: bool
    grain: float
    seed: int
    space: tuple[float, float]  # the area that the relief may fill, in relief sides
    side_pixels: float


def carve(gpu: Gpu, carving: Carving) -> Relief:
    subject, space = carving.subject, np.array(carving.space)
    sign = -1.0 if carving.invert else 1.0
    if isinstance(subject, Mark):
        is_one_line = subject.text and not subject.logo and len(subject.text.lines) == 1
        limit = space * (MARK_SHARE, MAX_LINE_HEIGHT if is_one_line else MARK_SHARE)
        sheet = Sheet(gpu, _fitted(subject.size, limit), carving.side_pixels)
        pixels = min(_read_density(sheet), MAX_OUTLINE_DENSITY) * sheet.relief_size.max()
        if subject.logo and not subject.text:  # lay.frag enlarges a small raster with cleaner edges
            pixels = subject.logo.available_pixels(pixels)
        shader, uniforms = "mark", _mark(sheet, mark_planes(subject, pixels / max(subject.size)), sign)
    elif isinstance(subject, StillImage):
        sheet = Sheet(gpu, _fitted(subject.size, space), carving.side_pixels)
        height_map = height_map_of(subject, _read_density(sheet) * sheet.relief_size.max())
        shader, uniforms = "height_map", _height_map(sheet, height_map, sign)
    else:
        sheet = Sheet(gpu, np.ones(2), carving.side_pixels)
        shader, uniforms = "rosette", {"top": sign, "border": 0.9 * MARGIN}
    uniforms |= {"grain": GRAIN * carving.grain, "texels_per_side": sheet.density, "seed": carving.seed}
    return Relief(sheet, sheet.filled(sheet.density, 1, shader, **uniforms))


def _read_density(sheet: Sheet) -> int:
    """The pixels per relief side at which artwork is rasterised. A small frame need not wait for a large picture."""
    return min(sheet.density, MAX_OVERSAMPLING * sheet.shown_density)


def _fitted(size: tuple[float, float], space: Floats) -> Floats:
    return np.multiply(size, float((space / size).min()))


def _picture_uniforms(sheet: Sheet, pixels: NDArray[Any], step: float, blur_passes: int = 0) -> dict[str, Any]:
    """Adds an empty border that is wider than a cubic filter, so that the wall around the picture stays flat.

    Values are rounded to multiples of `step`. A live scene stores 8-bit values in a fraction of the bytes of finer ones.
    """
    border = 3 + blur_passes
    padded = np.pad(pixels, ((border, border), (border, border), (0, 0)))
    for lines in (padded, padded.swapaxes(0, 1)) * blur_passes:
        lines[1:-1] = (lines[:-2] + 2 * lines[1:-1] + lines[2:]) / 4
    size = sheet.relief_size * padded.shape[1::-1] / pixels.shape[1::-1]
    texels = np.rint(np.clip(padded, 0, 1) / step).astype(np.uint16) * np.uint16(round(65535 * step))
    return {"picture": sheet.gpu.texture(texels), "picture_size": size}


def _mark(sheet: Sheet, planes: NDArray[np.float32], sign: float) -> dict[str, Any]:
    density = min(sheet.density, MAX_OUTLINE_DENSITY)
    pixel = float(sheet.relief_size[0] / planes.shape[1])
    has_levels = planes.shape[2] > 1
    enlarged = pixel * density > 1.25
    # A stroke's area divided by the length of its outline is half its width.
    covered = np.pad(planes[..., 0], 2)
    half_stroke = pixel * covered.sum() / max(np.hypot(*np.gradient(covered)).sum(), 1)
    blur_passes = 0
    if enlarged:  # its pixels and JPEG noise would show as ribs along its edges
        jagged = not ((covered > 0.1) & (covered < 0.9)).any()
        blur_passes = min(6 if jagged else 1, int((half_stroke / pixel / 2.5) ** 2))
    picture = _picture_uniforms(sheet, planes, BYTE_STEP, blur_passes)
    laid = sheet.filled(density, 4 if has_levels else 1, "lay", "nu2", CUT=enlarged, OUTSIDE=True, **picture)
    blurs = (COARSEST << level for level in range((density // COARSEST).bit_length()))
    weights = {blur: blur / (1 + (blur / SHEER_DENSITY) ** 2) for blur in blurs}
    return {
        "outside": sheet.blurred(laid, weights),
        "wide": sheet.blurred(laid, SHOULDER) if has_levels else laid,
        "LEVELS": has_levels,
        "full_sum": sum(weights.values()),
        # Bold marks are rounder and stand higher than fine ones.
        "rounding": np.clip(1.5 * half_stroke, 0.006, 0.06),
        "top": sign * np.clip(5.2 * np.sqrt(half_stroke), 0.45, 1.0),
    }


def _height_map(sheet: Sheet, height_map: HeightMap, sign: float) -> dict[str, Any]:
    step = BYTE_STEP if height_map.is_photo else height_map.step
    picture = _picture_uniforms(sheet, height_map.heights[..., None], step)
    laid = sheet.filled(sheet.density, 1, "lay", CUT=False, OUTSIDE=False, **picture)
    return {
        "narrow": sheet.blurred(laid, PHOTO_BLUR) if height_map.is_photo else laid,
        "wide": sheet.blurred(laid, {128: 1.0}),
        "half_step": height_map.step / 2,
        "top": sign * (PHOTO_TOP if height_map.is_photo else 1),
    }
