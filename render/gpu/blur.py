"""The Gaussian blur. A wide blur is computed on a reduced copy, so its cost hardly depends on its width."""

import math
from typing import NamedTuple

import moderngl

from ..scene.units import Size
from .context import Gpu
from .target import Box, Target
from .workspace import Workspace

# The copy is halved for as long as sigma stays above this many texels. Bilinear enlargement then leaves no visible trace.
MIN_SIGMA_TEXELS = 2.0
RADIUS_SIGMAS = 3  # the kernel ends this many sigmas from its centre


class Patch(NamedTuple):
    """A texture that covers part of a frame. Shaders read it with lib/patch.glsl."""

    texture: moderngl.Texture
    box: tuple[float, float, float, float]  # left, top, width and height, in the frame's samples

    @classmethod
    def over(cls, texture: moderngl.Texture, box: Box) -> "Patch":
        return cls(texture, (box.left, box.top, *box.size))


def box_to_blur(tile: Box, sigma: float, min_texels: float = MIN_SIGMA_TEXELS) -> Box:
    """The box of samples that affect a tile of the blurred picture.

    The box starts on a texel of the smallest copy, so that all tiles share one grid of texels and show no seams.
    """
    step = 2 ** _halvings(sigma, min_texels)
    return tile.grown(RADIUS_SIGMAS * sigma + 4 * step).aligned(max(step, 2))


def blurred(
    workspace: Workspace, name: str, source: Patch, sigma: float, min_texels: float = MIN_SIGMA_TEXELS
) -> Patch:
    """Blurs a patch, whose edge texels count as repeating outwards. `sigma` is in the source's texels.

    A blur that is not seen directly can have a lower `min_texels`, and is then several times cheaper.
    The result is valid until the next call with the same workspace and name.
    """
    gpu = workspace.gpu
    texture = source.texture
    left, top, width, height = source.box
    texel_width, texel_height = width / texture.width, height / texture.height
    halvings = _halvings(sigma, min_texels)
    for level in range(halvings):
        size = Size(math.ceil(texture.width / 2), math.ceil(texture.height / 2))
        half = workspace.scratch(f"{name} {level}", size, dtype="nu2", smooth=True)
        gpu.program("blur/halve.frag").draw(half, source=texture)
        texture = half.texture

    step = 2**halvings
    # Halving is a box filter and enlarging is a tent filter, so they supply part of the variance.
    resampling_variance = (step**2 - 1) / 12 + (step**2 - 1) / 6
    remaining_sigma = math.sqrt(max(sigma**2 - resampling_variance, 0)) / step
    targets = (workspace.scratch(f"{name} {axis}", Size(*texture.size), dtype="nu2", smooth=True) for axis in "xy")
    texture = gaussian(gpu, texture, remaining_sigma, *targets)
    return Patch(texture, (left, top, texture.width * step * texel_width, texture.height * step * texel_height))


def gaussian(gpu: Gpu, source: moderngl.Texture, sigma: float, scratch: Target, result: Target) -> moderngl.Texture:
    """Blurs a texture at its full size, in one pass for each axis. The cost grows with `sigma`, which is in texels.

    The source and both targets must have the same size and bilinear filtering.
    """
    sigma = max(sigma, 0.01)
    program = gpu.program("blur/line.frag", PAIRS=2 * math.ceil(RADIUS_SIGMAS * sigma / 4))
    program.draw(scratch, source=source, direction=(1, 0), sigma=sigma)
    program.draw(result, source=scratch.texture, direction=(0, 1), sigma=sigma)
    return result.texture


def _halvings(sigma: float, min_texels: float) -> int:
    return int(math.log2(max(sigma / min_texels, 1)))
