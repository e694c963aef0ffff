"""Draws fill: a gradient is a ramp of colours, read by how far along its line each pixel is."""

import math
from typing import Any

import numpy as np

from ...arrays import Floats
from ...gpu.canvas import Canvas
from ...scene.layer import Layer
from ...scene.units import Size
from ..kit.effect import Effect
from .gradient import Paint
from .params import FillParams
from .ramp import colors_at

RAMP_TEXELS = 4096
LEAST_PIXELS = 1e-3

State = dict[str, Any]


class Fill(Effect[FillParams, State]):
    reads = ()
    bleeds = True

    @classmethod
    def closes_loop(cls, layer: Layer) -> bool:
        return layer.signals.is_periodic(layer.clock)

    def picture_key(self, time: float) -> object:
        return None

    def state(self, time: float) -> State:
        params, size = self.params_at(time), self.layer.size
        paint = params.color
        centre, scale, line_pixels = _radial(paint, size) if paint.radial else _linear(paint, size)
        # The ramp runs from 0 to as far as the frame reaches, which for a line is 1.
        corners = np.array([(x, y) for x in (0, size.width) for y in (0, size.height)]) - centre
        furthest = float(np.hypot(*(corners * scale).T).max()) if paint.radial else 1.0
        colors = colors_at(paint, line_pixels, (np.arange(RAMP_TEXELS) + 0.5) / RAMP_TEXELS * furthest)
        colors += np.array(self.ground(params.ground)) * (1 - colors[:, 3:])
        if len(paint.stops) == 1:
            return {"flat": tuple(colors[0])}
        samples_a_pixel = np.divide(self.size, size)
        return {
            "radial": paint.radial,
            "ramp": self.workspace.upload("ramp", np.rint(colors[None] * 65535).astype(np.uint16)),
            "centre": centre * samples_a_pixel,
            "scale": scale / samples_a_pixel / furthest,
        }

    def draw(self, state: State, canvas: Canvas) -> None:
        if "flat" in state:
            canvas.clear(state["flat"])
        else:
            canvas.draw(self.gpu.program("fill/gradient.frag", RADIAL=state["radial"]), shared=state)


def _linear(paint: Paint, size: Size) -> tuple[Floats, Floats, float]:
    """The line's middle, its way divided by its length, and that length. Its ends are level with two corners."""
    angle = math.radians(paint.angle)
    way = np.array([math.sin(angle), -math.cos(angle)])
    if paint.corner:  # the other two corners get the middle colour
        way = np.multiply(paint.corner, (size.height, size.width)) / math.hypot(*size)
    length = float(np.abs(way) @ size)
    return np.array(size) / 2, way / length, length


def _radial(paint: Paint, size: Size) -> tuple[Floats, Floats, float]:
    """The centre, one over each radius, and the radius across."""
    centre = np.array([place.of(side) for place, side in zip(paint.centre, size, strict=True)])
    choose = np.minimum if paint.extent.startswith("closest") else np.maximum
    to_sides = choose(np.abs(centre), np.abs(size - centre))
    to_corner = paint.extent.endswith("corner")
    if paint.radii:
        radii = np.array([paint.radii[0].of(size.width), paint.radii[-1].of(size.height)])
    elif paint.circle:
        radii = np.full(2, np.hypot(*to_sides) if to_corner else choose(*to_sides))
    else:
        radii = to_sides * (math.sqrt(2) if to_corner else 1)
    radii = np.maximum(radii, LEAST_PIXELS)
    return centre, 1 / radii, float(radii[0])
