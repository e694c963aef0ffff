"""Any effect as a grid of round dots."""

from pathlib import Path
from typing import Any

import numpy as np

from ...gpu.canvas import Canvas
from ...gpu.context import Gpu
from ...gpu.target import Box, Target
from ...media.stack import CLEAR, Shadow, Stack
from ...scene.color import Color
from ...scene.fields import Params
from ...scene.scene import Scene
from ...scene.units import Size
from .effect import Effect

DIAMETER = 0.75  # of the pitch
# The picture is drawn this many samples across for each dot, within these bounds.
SAMPLES_A_DOT, LEAST_SIDE, MOST_SIDE = 4, 320, 2048
# The gaps show the picture's mean colour this much darker, so light pictures keep their dots too.
GROUND_SHADE = 0.2


class Dots(Effect[Params, Target]):
    """Its state is the grid: one premultiplied colour a dot."""

    def __init__(self, kind: type[Effect[Any, Any]], scene: Scene, gpu: Gpu, size: Size, across: int) -> None:
        super().__init__(scene, gpu, size)
        self._grid = gpu.target(Size(across, max(1, int(across / scene.size.aspect + 1e-9))))
        side = np.clip(SAMPLES_A_DOT * max(self._grid.size), LEAST_SIDE, MOST_SIDE)
        small = scene.size.scaled(side / max(scene.size))
        self._inner = kind(scene, gpu, small)
        self._inner.progress = lambda fraction: self.progress(fraction)
        self._picture = Canvas(gpu, gpu.target(small), small, Box(0, 0, *small), self._inner.pixel_scale, 0, scene.seed)

    def state(self, time: float) -> Target:
        self._inner.draw(self._inner.state(time), self._picture)
        pitch, origin = self._layout(self._picture.frame_size)
        self.gpu.shader("dots/reduce.frag").draw(self._grid, picture=self._picture.target, pitch=pitch, origin=origin)
        return self._grid

    def draw(self, state: Target, canvas: Canvas) -> None:
        pitch, origin = self._layout(self.size)
        canvas.draw(
            self.gpu.shader("dots/draw.frag"),
            grid=state,
            pitch=pitch,
            origin=origin,
            radius=DIAMETER * pitch / 2,
            ground=self._ground(state).premultiplied,
        )

    def stack(self, state: Target) -> Stack:
        pitch, (left, top) = self._layout(self.scene.size)
        diameter = DIAMETER * pitch
        # Browsers snap a box to whole pixels but not its shadows, so the box is even and spread gives the rest.
        # It sits off the page, since no shadow shows under the box itself.
        box = 2 * max(1, int(diameter / 2))
        shadows = [
            Shadow(
                left + (column + 0.5) * pitch + 1.5 * box,
                top + (row + 0.5) * pitch + 1.5 * box,
                0,
                (diameter - box) / 2,
                Color(red / alpha, green / alpha, blue / alpha, alpha),
            )
            for row, colors in enumerate(state.read().tolist())
            for column, (red, green, blue, alpha) in enumerate(colors)
            if alpha > 0.5 / 255
        ]
        return Stack(self.scene.size, self._ground(state), (-2 * box, -2 * box, box, box), box / 2, shadows)

    def _layout(self, size: Size) -> tuple[float, tuple[float, float]]:
        pitch = size.width / self._grid.size.width
        return pitch, (0.0, (size.height - pitch * self._grid.size.height) / 2)

    def _ground(self, grid: Target) -> Color:
        return CLEAR if self.scene.transparent else Color(*(GROUND_SHADE * grid.read().mean((0, 1))[:3]).tolist())

    def best_moment(self) -> float:
        return self._inner.best_moment()

    def picture_key(self, time: float) -> object:
        return self._inner.picture_key(time)

    def soundtrack(self) -> Path | None:
        return self._inner.soundtrack()

    def report(self) -> dict[str, Any]:
        return self._inner.report()
