"""Draws the blur filter. gpu/blur.py does the blurring."""

from ...gpu.blur import Patch, blurred, box_to_blur
from ...gpu.canvas import Canvas
from ...gpu.target import Box
from ..kit.filter import Filter
from .params import BlurParams


class Blur(Filter[BlurParams]):
    def reach(self, params: BlurParams, tile: Box) -> Box:
        return box_to_blur(tile, params.radius * min(self.size))

    def redraw(self, source: Patch, params: BlurParams, time: float, canvas: Canvas) -> None:
        if params.radius > 0:
            source = blurred(self.workspace, "blur", source, params.radius * min(self.size))
        canvas.draw(self.gpu.program("blur/show.frag"), source=source.texture, box=source.box)
