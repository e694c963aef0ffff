"""Draws a chain of CSS drop-shadow() filters, in which each shadow is cast by the subject and all earlier shadows."""

import math
from collections.abc import Sequence

import numpy as np

from ...gpu.blur import Patch, blurred
from ...gpu.canvas import Canvas
from ...gpu.target import Box
from ...gpu.workspace import Workspace
from ...media.stack import CLEAR
from ...scene.shadows import Shadow
from ...scene.units import Size
from .painter import bounds_of, paint
from .parts import Parts, Sprite

# The shadows of a large poster, or of a very long chain, are drawn at a reduced size to stay within these.
MAX_SIDE, MAX_TOTAL_TEXELS = 4096, 24_000_000
SIZE_STEP = 64  # texture sizes are rounded up to this, so that moving shadows seldom need new textures


def cast_chain(
    workspace: Workspace, subject: Parts, shadows: Sequence[Shadow], frame: Size, pixel_scale: float
) -> list[Sprite]:
    """Returns a sprite for each shadow, the lowest first. `frame` and the shadows' lengths are in samples."""
    blur_reach = sum(1.5 * shadow.blur for shadow in shadows) + 2
    offset_reach = sum(math.hypot(shadow.x, shadow.y) for shadow in shadows)
    region = bounds_of(subject, pixel_scale).grown(offset_reach)
    region = region.within(Box(0, 0, *frame).grown(max(frame) / 2)).grown(blur_reach)
    if region.empty:
        return []
    scale = min(1, MAX_SIDE / max(region.size), math.sqrt(MAX_TOTAL_TEXELS / len(shadows) / region.area))
    left, top = math.floor(region.left * scale), math.floor(region.top * scale)
    size = Size(*(SIZE_STEP * math.ceil((side * scale + 1) / SIZE_STEP) for side in region.size))
    tile = Box(left, top, left + size.width, top + size.height)

    # Only the alpha of this canvas is used: it is the outline that casts the next shadow.
    target = workspace.scratch("chain", size, dtype="nu2", smooth=True)
    canvas = Canvas(target, frame.scaled(scale), tile, pixel_scale * scale)
    scaled = [part.scaled(scale) if isinstance(part, Sprite) else part for part in subject]
    paint(workspace.gpu, CLEAR, scaled, canvas, tile)
    sprites: list[Sprite] = []
    for index, shadow in enumerate(shadows):
        soft = blurred(workspace, f"chain {index}", Patch.over(target.texture, tile), shadow.blur / 2 * scale)
        soft.texture.swizzle = "AAAA"
        corner = np.add(soft.box[:2], (shadow.x * scale, shadow.y * scale))
        sprite = Sprite(soft.texture, corner, np.array(soft.box[2:]), shadow.color.premultiplied)
        paint(workspace.gpu, None, [sprite], canvas, tile)
        sprites.insert(0, sprite.scaled(1 / scale))
    return sprites
