"""Brushes: blurred copies of the mark, from which the trail is stamped. Lengths are in frame heights."""

import math
from typing import NamedTuple

import moderngl

from ...gpu.context import Gpu
from ...gpu.target import Target
from ...scene.units import Size
from .copies import TAIL_BLUR, Pair

# The sigmas of the brushes for `softness`, by level. Level 0 is the sharp brush.
SIGMAS = (0.0, *(TAIL_BLUR / 2**halvings for halvings in reversed(range(7))))
REACH = 2.5  # of brush.frag's kernel, in sigmas


class Brush(NamedTuple):
    texture: moderngl.Texture  # centred on the mark, with an empty border
    size: Pair


class BrushBlur(NamedTuple):
    """Describes how one brush is made from another."""

    texel: float  # of the new brush
    margin: Pair  # how far the blur reaches beyond the source
    along: Pair  # the kernel's two sigmas, as vectors
    across: Pair = (0.0, 0.0)
    fan: Pair = (0.0, 0.0)  # the change in `along` for each frame height from the mark's centre

    def texels(self, source: Brush) -> Size:
        sides = zip(source.size, self.margin, strict=True)
        return Size(*(math.ceil((side + 2 * margin) / self.texel) + 2 for side, margin in sides))

    def draw(self, gpu: Gpu, source: Brush, target: Target) -> Brush:
        (width, height), size = source.size, (target.size.width * self.texel, target.size.height * self.texel)
        gpu.program("fade_motion/brush.frag", IS_LINE=not any(self.across)).draw(
            target,
            source=source.texture,
            target_texels=target.size,
            enlargement=(size[0] / width, size[1] / height),
            along=(self.along[0] / width, self.along[1] / height),
            across=(self.across[0] / width, self.across[1] / height),
            fan=self.fan,
        )
        return Brush(target.texture, size)


def blurred_brush(gpu: Gpu, source: Brush, blur: BrushBlur, is_filtered: bool) -> Brush:
    """Makes a blurred copy of a brush.

    Unless `is_filtered`, it is meant for unfiltered reads of 8 bits, which cost a software renderer a third as much.
    """
    dtype = "nu2" if is_filtered else "f1"
    return blur.draw(gpu, source, gpu.target(blur.texels(source), source.texture.components, dtype, smooth=is_filtered))


def soft_brushes(gpu: Gpu, source: Brush, finest_texel: float, last_level: int, is_filtered: bool) -> list[Brush]:
    """Increasingly blurred copies of the `source` brush: itself, then one for each of SIGMAS up to `last_level`."""
    brushes = [source]
    for level in range(1, last_level + 1):
        added = math.sqrt(SIGMAS[level] ** 2 - SIGMAS[level - 1] ** 2)
        blur = BrushBlur(max(SIGMAS[level] / 2, finest_texel), (REACH * added,) * 2, (added, 0.0), (0.0, added))
        brushes.append(blurred_brush(gpu, brushes[-1], blur, is_filtered))
    return brushes
