"""The scripted pointer, drawn for demos."""

from typing import NamedTuple

import numpy as np

from ...gpu.canvas import Canvas
from ...gpu.target import Box
from ...scene.pointer import PointerPath
from ...scene.scene import Scene

ARROW_HEIGHT = 0.042  # of the frame's short side
RIPPLE_SECONDS = 0.4
PRESSED_RADIUS = 0.5  # in arrow heights


class Mark(NamedTuple):
    x: float
    y: float
    arrow_opacity: float
    ring_radius: float
    ring_opacity: float


class Cursor:
    def __init__(self, scene: Scene) -> None:
        self._clock, self._path, self._taps = scene.clock, PointerPath(scene.pointer), scene.tap
        self._tap_times = np.array([tap.at for tap in scene.tap])

    def marks(self, time: float) -> list[Mark]:
        time = self._clock.wrap(time)
        first, last = np.searchsorted(self._tap_times, [time - RIPPLE_SECONDS, time], side="right")
        marks = []
        for tap in self._taps[first:last]:
            left = 1 - (time - tap.at) / RIPPLE_SECONDS
            marks.append(Mark(tap.x, tap.y, 0.0, 1.2 - 0.9 * left**2, left))
        (place,), (present,), (down,) = self._path.at(time)
        if present:
            marks.append(Mark(place[0], place[1], 1.0, PRESSED_RADIUS, float(down)))
        return marks

    def draw(self, time: float, canvas: Canvas) -> None:
        arrow_pixels = ARROW_HEIGHT * min(canvas.frame_size)
        reach = 1.4 * arrow_pixels + 1
        for mark in self.marks(time):
            x, y = mark.x * canvas.frame_size.width, mark.y * canvas.frame_size.height
            canvas.draw(
                canvas.gpu.shader("finish/cursor.frag"),
                Box.around(x - reach, y - reach, x + reach, y + reach),
                blend="over",
                tip_pixel=(x, y),
                arrow_pixels=arrow_pixels,
                **mark._asdict(),
            )
