"""Draws the film grain filter."""

import math

from ...gpu.blur import Patch
from ...gpu.canvas import Canvas
from ...gpu.recorder import ramp
from ...gpu.target import Box
from ..kit.filter import Filter
from .params import GrainParams

GRAINS_PER_SIDE = 720  # along the frame's short side, at a coarseness of 1
EPSILON = 1e-6  # a frame that falls exactly on a change of pattern must not round down to the old pattern


class Grain(Filter[GrainParams]):
    def picture_key(self, time: float) -> object:
        return super().picture_key(time), self._pattern(time)

    def reach(self, params: GrainParams, tile: Box) -> Box:
        return tile

    def redraw(self, source: Patch, params: GrainParams, time: float, canvas: Canvas) -> None:
        grain_samples = params.coarseness * min(self.size) / GRAINS_PER_SIDE
        canvas.draw(
            self.gpu.program("grain/grain.frag"),
            source=source.texture,
            # Grains that are finer than a pixel partly cancel out within it, so draw them larger and weaker.
            amount=params.amount * math.sqrt(min(grain_samples / self.pixel_scale, 1)),
            grain_samples=max(grain_samples, self.pixel_scale),
            chroma=params.chroma,
            pattern=self._pattern(time),
        )

    def _pattern(self, time: float) -> int:
        return (
            0
            if self.layer.reduced_motion
            else ramp(self.clock.wrap(time) * self.params.rate + EPSILON, 2**24, whole=True)
        )
