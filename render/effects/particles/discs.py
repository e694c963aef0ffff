"""Describes a frame of particles as flat discs, and draws them either with OpenGL or as CSS box shadows."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import moderngl
import numpy as np

from ...gpu.canvas import Canvas
from ...gpu.context import Gpu
from ...gpu.program import Geometry
from ...gpu.target import Box
from ...media.stack import Square, Stack, stack_of_squares
from ...scene.color import Color
from ...scene.units import Size
from .space import Array

# A table has one row per disc: x, y, radius, blur and colour. Lengths use the units of space.py, the colour is sRGB with
# straight alpha, and the blur is a CSS blur radius.
CENTRE, RADIUS, BLUR, COLOR = slice(0, 2), 2, 3, slice(4, 8)
LENGTHS, ALPHA = slice(0, 4), 7
# How far a blurred disc is visible beyond its radius, in blur radii. It must match shaders/particles/disc.glsl.
BLUR_EXTENT = 1.5


def discs(centre: Array, radius: Array | float, color: Array, blur: Array | float = 0.0) -> Array:
    """Returns an (n, 8) table. Later rows are drawn on top. A disc's blur must not exceed its radius."""
    table = np.empty((centre.shape[1], 8), np.float32)
    table[:, CENTRE] = centre.T
    table[:, RADIUS] = radius
    table[:, BLUR] = blur
    table[:, COLOR] = color.T
    return table


def interleaved(*parts: Array) -> Array:
    """Merges tables that each hold one part of every dot, so that a dot is drawn completely before the next one."""
    return np.stack(parts, axis=1).reshape(-1, parts[0].shape[1])


class IntactMark(NamedTuple):
    """The part of a word or logo that is still whole, and the dots that have come loose from it."""

    uniforms: dict[str, Any]  # of shaders/particles/mark.frag
    axes: Array  # (3, 2): the mark's x and y axes, after the camera's rotation
    dots: Array


class ParticleFrame(NamedTuple):
    """Everything that one frame shows."""

    ground: Color
    pool: Array | None  # the pool of light on the ground, as one table row
    layers: Sequence[Array]  # tables of discs, from the bottom up
    zoom: float
    intact_mark: IntactMark | None = None


def paint(gpu: Gpu, frame: ParticleFrame, canvas: Canvas) -> None:
    pixels = min(canvas.frame_size) * frame.zoom
    if frame.pool is None:
        canvas.clear(frame.ground.premultiplied)
    else:
        canvas.draw(
            gpu.program("particles/pool.frag"),
            ground=frame.ground.premultiplied,
            pool=frame.pool[LENGTHS] * pixels,
            pool_color=frame.pool[COLOR],
        )
    layers = frame.layers
    if frame.intact_mark:
        _paint_mark(gpu, frame.intact_mark, pixels, canvas)
        dots = frame.intact_mark.dots
        layers = [dots[dots[:, RADIUS] > 0]]
    for table in filter(len, layers):
        soft = bool(table[:, BLUR].any())
        widest = 2 * pixels * (table[:, RADIUS].max() + BLUR_EXTENT * table[:, BLUR].max()) + 4
        points = bool(widest <= gpu.widest_point)
        if points:
            geometry = Geometry(moderngl.POINTS, len(table), table=table, layout=("4f 4f", "disc", "color"))
        else:
            geometry = Geometry.quads(len(table), table, ("4f 4f /i", "disc", "color"))
        program = gpu.program("particles/dot.frag", "particles/dot.vert", SOFT=soft, POINTS=points)
        canvas.draw(program, blend="over", geometry=geometry, pixels_per_unit=pixels)


def _paint_mark(gpu: Gpu, intact_mark: IntactMark, pixels_per_unit: float, canvas: Canvas) -> None:
    # Perspective bends the mark's edges slightly, so its bounding box is taken from a grid of points.
    shares = np.mgrid[0:1:9j, 0:1:9j].reshape(2, -1)
    positions = intact_mark.axes @ (
        intact_mark.uniforms["corner"][:, None] + shares * intact_mark.uniforms["span"][:, None]
    )
    pixels = positions[:2] * (1 + positions[2]) * pixels_per_unit + np.array(canvas.frame_size)[:, None] / 2
    mark_from_view = np.linalg.inv(intact_mark.axes[:2])
    canvas.draw(
        gpu.program("particles/mark.frag"),
        Box.around(*pixels.min(axis=1) - 2, *pixels.max(axis=1) + 2),
        blend="over",
        pixels_per_unit=pixels_per_unit,
        mark_from_view=mark_from_view.T,
        depth_gradient=intact_mark.axes[2] @ mark_from_view,
        **intact_mark.uniforms,
    )


def as_stack(frame: ParticleFrame, size: Size) -> Stack:
    """Converts the visible discs to the box shadows of one element."""
    tables = frame.layers if frame.pool is None else [frame.pool, *frame.layers]
    table = np.vstack(tables)[::-1].astype(np.float64)  # CSS lists the top shadow first
    table[:, LENGTHS] *= min(size) * frame.zoom
    reach = table[:, RADIUS] + BLUR_EXTENT * table[:, BLUR]
    on_page = (np.abs(table[:, CENTRE]) - reach[:, None] < np.array(size) / 2).all(axis=1)
    table = table[on_page & (table[:, ALPHA] > 0.5 / 255)]
    table[:, CENTRE] += np.array(size) / 2
    circles = (Square(x, y, 2 * radius, blur, Color(*color)) for x, y, radius, blur, *color in table.tolist())
    # A shadow with a large positive spread is no longer round. So the box matches the largest disc, and the others shrink it.
    return stack_of_squares(size, frame.ground, circles, 2 * math.ceil(table[:, RADIUS].max(initial=0)), roundness=1)
