"""Draws the fill effect. A gradient's colours are put in a ramp texture, which each pixel reads at its own position."""

import math
from typing import Any

import numpy as np

from ...arrays import Floats
from ...gpu.canvas import Canvas
from ...scene.gradient import CssGradient
from ...scene.layer import Layer
from ...scene.units import Size
from ..kit.effect import Effect
from .params import FillParams
from .ramp import colors_at

RAMP_TEXELS = 4096
MIN_RADIUS_PIXELS = 1e-3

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
        gradient = params.color
        centre, scale, line_pixels = _radial(gradient, size) if gradient.radial else _linear(gradient, size)
        # The ramp covers the positions that occur in the frame. In a linear gradient those end at 1.
        corners = np.array([(x, y) for x in (0, size.width) for y in (0, size.height)]) - centre
        furthest = float(np.hypot(*(corners * scale).T).max()) if gradient.radial else 1.0
        colors = colors_at(gradient, line_pixels, (np.arange(RAMP_TEXELS) + 0.5) / RAMP_TEXELS * furthest)
        colors += np.array(self.ground(params.ground)) * (1 - colors[:, 3:])
        if len(gradient.stops) == 1:
            return {"flat": tuple(colors[0])}
        samples_per_pixel = np.divide(self.size, size)
        return {
            "radial": gradient.radial,
            "ramp": self.workspace.upload("ramp", np.rint(colors[None] * 65535).astype(np.uint16)),
            "centre": centre * samples_per_pixel,
            "scale": scale / samples_per_pixel / furthest,
        }

    def draw(self, state: State, canvas: Canvas) -> None:
        if "flat" in state:
            canvas.clear(state["flat"])
        else:
            canvas.draw(self.gpu.program("fill/gradient.frag", RADIAL=state["radial"]), shared=state)


def _linear(gradient: CssGradient, size: Size) -> tuple[Floats, Floats, float]:
    """Returns the centre of the gradient line, its direction divided by its length, and its length.

    As in CSS, the line is just long enough for two opposite corners of the frame to get the first and last colour.
    """
    angle = math.radians(gradient.angle)
    direction = np.array([math.sin(angle), -math.cos(angle)])
    if gradient.corner:  # the other two corners get the middle colour
        direction = np.multiply(gradient.corner, (size.height, size.width)) / math.hypot(*size)
    length = float(np.abs(direction) @ size)
    return np.array(size) / 2, direction / length, length


def _radial(gradient: CssGradient, size: Size) -> tuple[Floats, Floats, float]:
    """Returns the centre, the reciprocal of each radius, and the horizontal radius."""
    centre = np.array([position.resolve(side) for position, side in zip(gradient.centre, size, strict=True)])
    choose = np.minimum if gradient.extent.startswith("closest") else np.maximum
    to_sides = choose(np.abs(centre), np.abs(size - centre))
    to_corner = gradient.extent.endswith("corner")
    if gradient.radii:
        radii = np.array([gradient.radii[0].resolve(size.width), gradient.radii[-1].resolve(size.height)])
    elif gradient.circle:
        radii = np.full(2, np.hypot(*to_sides) if to_corner else choose(*to_sides))
    else:
        radii = to_sides * (math.sqrt(2) if to_corner else 1)
    radii = np.maximum(radii, MIN_RADIUS_PIXELS)
    return centre, 1 / radii, float(radii[0])
