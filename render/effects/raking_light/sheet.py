"""The sheet is the area that all of a relief's textures cover: the relief plus a margin.

Lengths are in "relief sides", the side of the square that the rosette fills. A density is in texels per relief side.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from ...arrays import Floats
from ...gpu.context import Gpu
from ...gpu.target import Box, Target
from ...scene.units import Size

MARGIN = 0.125  # around the relief, for its shadows
# All densities are powers of two, so that each level of a blur has the same radius at any frame size.
COARSEST, MIN_DENSITY, MAX_DENSITY = 16, 1024, 4096
MAX_TEXELS = 36_000_000
TEXELS_PER_DRAW = 2_000_000


class Sheet:
    def __init__(self, gpu: Gpu, relief_size: Floats, side_pixels: float) -> None:
        self.gpu, self.relief_size = gpu, relief_size
        self.size = np.ceil((relief_size + 2 * MARGIN) * COARSEST) / COARSEST
        allowed = min(MAX_DENSITY, math.sqrt(MAX_TEXELS / self.size.prod()), gpu.largest_texture / self.size.max())
        finest = max(COARSEST, 2 ** int(math.log2(allowed)))
        self.shown_density = min(finest, max(COARSEST, 2 ** math.ceil(math.log2(1.08 * side_pixels))))
        self.density = min(finest, max(MIN_DENSITY, self.shown_density))

    def filled(
        self, density: int, components: int, shader: str, dtype: str = "f4", border: float = 0.0, **uniforms: Any
    ) -> Target:
        """Draws a new texture of the sheet with a shader from shaders/raking_light.

        Uniforms with upper-case names are passed as constants. A `border` of this width is left at 0.
        """
        size = Size(*np.rint(self.size * density).astype(int).tolist())
        target = self.gpu.target(size, components, dtype, smooth=dtype != "u4")
        constants = {name: uniforms.pop(name) for name in list(uniforms) if name.isupper()}
        program = self.gpu.program(f"raking_light/{shader}.frag", **constants)
        rows = max(1, TEXELS_PER_DRAW // size.width)
        inside = Box(0, 0, *size).grown(-border * density)
        bands = [Box(0, top, size.width, top + rows).within(inside) for top in range(0, size.height, rows)]
        if border:
            target.clear()
        program.draw(target, bands, shared={"sheet_size": self.size, "target_size": size}, **uniforms)
        return target

    def pyramid(self, layer: Target, coarsest: int) -> dict[int, Target]:
        """Successively halved copies, keyed by density. Each is a blur with a radius of about one of its own texels."""
        density = round(layer.size.width / self.size[0])
        levels = {density: layer}
        while density > coarsest:
            finer, density = levels[density], density // 2
            levels[density] = self.filled(density, layer.texture.components, "halve", finer=finer)
        return levels

    def blurred(self, layer: Target, weights: Mapping[int, float]) -> Target:
        """A weighted sum of the pyramid's levels."""
        density, components = min(weights), layer.texture.components
        levels = self.pyramid(layer, density)
        total, share = levels[density], weights[density]
        while density < min(max(weights), max(levels)):
            density *= 2
            step: dict[str, Any] = {
                "coarser_weight": share,
                "level": levels[density],
                "level_weight": weights.get(density, 0.0),
            }
            total, share = self.filled(density, components, "double", coarser=total, **step), 1.0
        return total
