"""Draws any picture as a grid of round dots."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..effects.kit.effect import Effect
from ..gpu.canvas import Canvas
from ..gpu.target import Box
from ..gpu.workspace import Workspace
from ..media.stack import CLEAR, Square, Stack, stack_of_squares
from ..scene.color import Color
from ..scene.layer import Layer
from ..scene.units import Size
from .node import Node, Progress, draw_mirrored, no_progress

# As fractions of the pitch. Within these bounds, dots stay one pixel apart so that they do not blur together.
MIN_DIAMETER, MAX_DIAMETER = 0.7, 0.88
# The source picture is drawn with this many samples across each dot, and its long side stays within the bounds.
SAMPLES_PER_DOT, MIN_SIDE, MAX_SIDE = 4, 320, 2048
# Between these mean brightnesses, the ground changes from dark, like an LED board, to light, like printed paper.
BOARD_UNTIL, PAPER_FROM = 0.5, 0.72
BOARD_SHADE, PAPER_SHADE = 0.3, 0.9
EPSILON = 1e-9


class DotGrid(NamedTuple):
    time: float
    colors: NDArray[np.float32]  # premultiplied, as in the grid's texture
    ground: Color


class Dots(Node):
    def __init__(self, build_source: Callable[[Size], Node], layer: Layer, samples: Size, workspace: Workspace) -> None:
        """`build_source` makes the node for the picture that becomes dots, at a given size in samples."""
        assert layer.settings.dots
        across = layer.settings.dots
        self._layer = layer
        self._frame = Box(0, 0, *samples)
        self._workspace = workspace
        self._gpu = workspace.gpu
        rows = max(1, int(across / layer.size.aspect + EPSILON))
        self._grid = workspace.scratch("dots", Size(across, rows))
        pitch = layer.size.width / across
        self._diameter = min(max(pitch - 1, MIN_DIAMETER * pitch), MAX_DIAMETER * pitch)

        side = min(max(SAMPLES_PER_DOT * max(across, rows), MIN_SIDE), MAX_SIDE)
        small = layer.size.scaled(side / max(layer.size))
        self._source = build_source(small)
        target = workspace.scratch("picture for dots", small)
        self._picture = Canvas.whole(target, small.height / layer.size.height, layer.seed)
        self._latest: DotGrid | None = None

    @property
    def effect(self) -> Effect[Any, Any] | None:
        return self._source.effect

    def key(self, time: float) -> object:
        return self._source.key(time)

    def bounds(self, time: float) -> Box:
        return self._frame

    def draw(self, time: float, canvas: Canvas, progress: Progress) -> None:
        draw_mirrored(self._workspace, canvas, partial(self._draw_dots, self._dot_grid(time, progress)))

    def _draw_dots(self, dot_grid: DotGrid, canvas: Canvas) -> None:
        pitch, origin = self._layout(canvas.frame_size)
        canvas.draw(
            self._gpu.program("dots/draw.frag"),
            grid=self._grid,
            pitch=pitch,
            origin=origin,
            radius=self._diameter * canvas.pixel_scale / 2,
            ground=dot_grid.ground.premultiplied,
        )

    def stack(self, time: float) -> Stack:
        dot_grid = self._dot_grid(time, no_progress)
        pitch, (left, top) = self._layout(self._layer.size)
        dots = []
        for row, colors in enumerate(dot_grid.colors):
            for column, (red, green, blue, alpha) in enumerate(colors.tolist()):
                if alpha > 0.5 / 255:
                    color = Color(red / alpha, green / alpha, blue / alpha, alpha)
                    dots.append(
                        Square(left + (column + 0.5) * pitch, top + (row + 0.5) * pitch, self._diameter, 0, color)
                    )
        return stack_of_squares(self._layer.size, dot_grid.ground, dots, self._diameter, roundness=1)

    def _dot_grid(self, time: float, progress: Progress) -> DotGrid:
        """The colour of each dot. It is computed once for each time, and shared by all tiles."""
        if self._latest is None or self._latest.time != time:
            self._source.draw(time, self._picture, progress)
            pitch, origin = self._layout(self._picture.frame_size)
            program = self._gpu.program("dots/reduce.frag")
            program.draw(self._grid, picture=self._picture.target, pitch=pitch, origin=origin)
            colors = self._grid.read()
            self._latest = DotGrid(time, colors, CLEAR if self._layer.transparent else _ground_of(colors))
        return self._latest

    def _layout(self, size: Size) -> tuple[float, tuple[float, float]]:
        pitch = size.width / self._grid.size.width
        return pitch, (0.0, (size.height - pitch * self._grid.size.height) / 2)


def _ground_of(colors: NDArray[np.float32]) -> Color:
    """The colour between the dots. It uses means, which change smoothly in a clip, whereas a median would flicker."""
    every = 1 + max(colors.shape) // 200
    rgb = colors[::every, ::every, :3].reshape(-1, 3).astype(float)
    mean = rgb.mean(axis=0)
    lightest = np.average(rgb, axis=0, weights=rgb.mean(axis=1) ** 6 + 1e-12)
    board = Color(*(BOARD_SHADE * mean).tolist())
    paper = Color(*(PAPER_SHADE * lightest).tolist())
    return board.blend(paper, float(np.interp(mean.max(), (BOARD_UNTIL, PAPER_FROM), (0, 1))))
