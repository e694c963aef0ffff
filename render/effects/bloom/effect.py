"""Draws the bloom filter. The bright parts are blurred at three widths, and the three glows are added as light."""

import math
from typing import Any

from ...gpu.blur import Patch, blurred, box_to_blur
from ...gpu.canvas import Canvas
from ...gpu.target import Box
from ...scene.units import Size
from ..kit.filter import Filter
from ..kit.inks import MID_GREY
from .params import BloomParams

# As fractions of the radius. Together they fall off like the glare of a lens: a tight halo with a long tail.
WIDTHS = {"tight": 0.1, "middle": 0.33, "wide": 1.0}


class Bloom(Filter[BloomParams]):
    ground_for_dark_logo = MID_GREY  # a white ground would glow, and wash the logo out

    def reach(self, params: BloomParams, tile: Box) -> Box:
        # Each blur is applied to the result of the previous one, so their reaches add up.
        return box_to_blur(tile, 2 * params.radius * min(self.size) + 4)

    def redraw(self, source: Patch, params: BloomParams, time: float, canvas: Canvas) -> None:
        glow = self._bright_parts(source, params)
        glows: dict[str, Any] = {}
        for name, width in WIDTHS.items():
            samples_per_texel = glow.box[2] / glow.texture.width
            glow = blurred(self.workspace, name, glow, width * params.radius * min(self.size) / samples_per_texel)
            glows |= {name: glow.texture, f"{name}_box": glow.box}
        program = self.gpu.program("bloom/add.frag")
        canvas.draw(program, source=source.texture, box=source.box, strength=params.strength, **glows)

    def _bright_parts(self, source: Patch, params: BloomParams) -> Patch:
        """The parts of the source that glow, at half its size and in linear light."""
        left, top, width, height = source.box
        size = Size(math.ceil(width / 2), math.ceil(height / 2))
        target = self.workspace.scratch("bright", size, dtype="nu2", smooth=True)
        self.gpu.program("bloom/bright.frag").draw(target, source=source.texture, threshold=params.threshold)
        return Patch(target.texture, (left, top, 2 * size.width, 2 * size.height))
