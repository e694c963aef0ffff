"""The scripted pointer, drawn over a picture for demos."""

from typing import Any, NamedTuple

import numpy as np

from ..effects.kit.effect import Effect
from ..gpu.canvas import Canvas
from ..gpu.context import Gpu
from ..gpu.target import Box
from ..media.stack import Stack
from ..scene.input import Input
from ..scene.units import Size
from .node import Node, Progress

ARROW_HEIGHT = 0.042  # as a fraction of the frame's short side
RIPPLE_SECONDS = 0.4
PRESSED_RADIUS = 0.5  # in arrow heights


class CursorShape(NamedTuple):
    x: float
    y: float
    arrow_opacity: float
    ring_radius: float
    ring_opacity: float


class Cursor(Node):
    def __init__(self, content: Node, input: Input, samples: Size, gpu: Gpu) -> None:
        self._content = content
        self._input = input
        self._frame = Box(0, 0, *samples)
        self._gpu = gpu

    @property
    def effect(self) -> Effect[Any, Any] | None:
        return self._content.effect

    def key(self, time: float) -> object:
        return self._content.key(time), self._shapes(time)

    def bounds(self, time: float) -> Box:
        return self._frame

    def prepare(self, time: float) -> None:
        self._content.prepare(time)

    def stack(self, time: float) -> Stack | None:
        return self._content.stack(time)

    def draw(self, time: float, canvas: Canvas, progress: Progress) -> None:
        self._content.draw(time, canvas, progress)
        arrow_pixels = ARROW_HEIGHT * min(canvas.frame_size)
        reach = 1.4 * arrow_pixels + 1
        for shape in self._shapes(time):
            x = shape.x * canvas.frame_size.width
            y = shape.y * canvas.frame_size.height
            canvas.draw(
                self._gpu.program("finish/cursor.frag"),
                Box.around(x - reach, y - reach, x + reach, y + reach),
                blend="over",
                tip_pixel=(x, y),
                arrow_pixels=arrow_pixels,
                arrow_opacity=shape.arrow_opacity,
                ring_radius=shape.ring_radius,
                ring_opacity=shape.ring_opacity,
            )

    def _shapes(self, time: float) -> list[CursorShape]:
        time = self._input.clock.wrap(time)
        taps = self._input.tap_table
        first, last = np.searchsorted(taps[:, 0], [time - RIPPLE_SECONDS, time], side="right")
        shapes = []
        for at, x, y in taps[first:last].tolist():
            remaining = 1 - (time - at) / RIPPLE_SECONDS
            shapes.append(
                CursorShape(x, y, arrow_opacity=0.0, ring_radius=1.2 - 0.9 * remaining**2, ring_opacity=remaining)
            )
        pointer = self._input.path.at(time)
        if pointer.present[0]:
            x, y = pointer.place[0]
            ring_opacity = 1.0 if pointer.down[0] else 0.0
            shapes.append(CursorShape(x, y, arrow_opacity=1.0, ring_radius=PRESSED_RADIUS, ring_opacity=ring_opacity))
        return shapes
