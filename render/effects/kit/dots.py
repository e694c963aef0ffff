"""Any effect as a grid of round dots."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...gpu.canvas import Canvas
from ...gpu.context import Gpu
from ...gpu.target import Box
from ...media.stack import CLEAR, Square, Stack, stack_of_squares
from ...scene.color import Color
from ...scene.fields import Params
from ...scene.scene import Scene
from ...scene.units import Size
from .effect import Effect

# Of the pitch. Between these, dots keep a pixel apart, so that none blurs into the next.
LEAST_DIAMETER, MOST_DIAMETER = 0.7, 0.88
# The picture is drawn this many samples across for each dot, within these bounds.
SAMPLES_A_DOT, LEAST_SIDE, MOST_SIDE = 4, 320, 2048
# Between these mean brightnesses, the gaps go from a dark board behind lamps to paper behind print.
BOARD_UNTIL, PAPER_FROM = 0.5, 0.72
BOARD_SHADE, PAPER_SHADE = 0.3, 0.9


class State(NamedTuple):
    colors: NDArray[np.float32]  # premultiplied, as in the grid's texture
    ground: Color


class Dots(Effect[Params, State]):
    def __init__(self, kind: type[Effect[Any, Any]], scene: Scene, gpu: Gpu, size: Size, across: int) -> None:
        super().__init__(scene, gpu, size)
        self._grid = gpu.target(Size(across, max(1, int(across / scene.size.aspect + 1e-9))))
        pitch = scene.size.width / across
        self._diameter = min(max(pitch - 1, LEAST_DIAMETER * pitch), MOST_DIAMETER * pitch)
        side = np.clip(SAMPLES_A_DOT * max(self._grid.size), LEAST_SIDE, MOST_SIDE)
        small = scene.size.scaled(side / max(scene.size))
        self._inner = kind(scene, gpu, small)
        self._inner.progress = lambda fraction: self.progress(fraction)
        self._picture = Canvas(gpu, gpu.target(small), small, Box(0, 0, *small), self._inner.pixel_scale, 0, scene.seed)

    def state(self, time: float) -> State:
        self._inner.draw(self._inner.state(time), self._picture)
        pitch, origin = self._layout(self._picture.frame_size)
        self.gpu.shader("dots/reduce.frag").draw(self._grid, picture=self._picture.target, pitch=pitch, origin=origin)
        colors = self._grid.read()
        return State(colors, CLEAR if self.scene.transparent else _ground_of(colors))

    def draw(self, state: State, canvas: Canvas) -> None:
        pitch, origin = self._layout(self.size)
        canvas.draw(
            self.gpu.shader("dots/draw.frag"),
            grid=self._grid,
            pitch=pitch,
            origin=origin,
            radius=self._diameter * self.pixel_scale / 2,
            ground=state.ground.premultiplied,
        )

    def stack(self, state: State) -> Stack:
        pitch, (left, top) = self._layout(self.scene.size)
        dots = (
            Square(
                left + (column + 0.5) * pitch,
                top + (row + 0.5) * pitch,
                self._diameter,
                0,
                Color(red / alpha, green / alpha, blue / alpha, alpha),
            )
            for row, colors in enumerate(state.colors)
            for column, (red, green, blue, alpha) in enumerate(colors.tolist())
            if alpha > 0.5 / 255
        )
        return stack_of_squares(self.scene.size, state.ground, dots, self._diameter, 1)

    def _layout(self, size: Size) -> tuple[float, tuple[float, float]]:
        pitch = size.width / self._grid.size.width
        return pitch, (0.0, (size.height - pitch * self._grid.size.height) / 2)

    def best_moment(self) -> float:
        return self._inner.best_moment()

    def picture_key(self, time: float) -> object:
        return self._inner.picture_key(time)

    def soundtrack(self) -> Path | None:
        return self._inner.soundtrack()

    def report(self) -> dict[str, Any]:
        return self._inner.report()


def _ground_of(colors: NDArray[np.float32]) -> Color:
    """From means, which change smoothly in a clip, where a median would flicker."""
    every = 1 + max(colors.shape) // 200
    rgb = colors[::every, ::every, :3].reshape(-1, 3).astype(float)
    mean, paper = rgb.mean(axis=0), np.average(rgb, axis=0, weights=rgb.mean(axis=1) ** 6 + 1e-12)
    lightness = float(np.interp(mean.max(), (BOARD_UNTIL, PAPER_FROM), (0, 1)))
    return Color(*(BOARD_SHADE * mean).tolist()).blend(Color(*(PAPER_SHADE * paper).tolist()), lightness)
