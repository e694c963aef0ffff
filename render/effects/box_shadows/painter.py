"""Draws shapes and sprites over a ground."""

import math
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats
from ...gpu.canvas import Canvas
from ...gpu.context import Gpu
from ...gpu.program import Geometry, Program
from ...gpu.target import NOWHERE, Box
from ...media.stack import CLEAR
from .parts import ALPHA, CENTRE, HALF_SIZE, INSIDE, LENGTHS, RADIUS, SIGMA, Parts, Shapes, Sprite

# These three are also passed to the shader: the variance of a pixel's box filter, the sigma below which an edge is
# drawn as sharp, and the largest corner radius, in sigmas, that can be approximated by a staircase of rectangles.
PIXEL_VARIANCE, SHARP_SIGMA, MAX_STAIRS_RADIUS = 1 / 12, 0.5, 4.0
# Keeps one draw well under the time limit of a driver.
MAX_SAMPLES_PER_DRAW = 100_000_000
# On a software renderer, a shape of this many samples is worth a draw of its own, with only the branches that it needs.
LARGE_SHAPE_SAMPLES = 40_000


def bounds_of(parts: Parts, pixel_scale: float) -> Box:
    """The box of samples outside which the parts draw nothing."""
    boxes = []
    for part in parts:
        if isinstance(part, Sprite):
            boxes.append(_box_of(part))
        elif len(part.rows):
            top_left, bottom_right = _corners(part, pixel_scale)
            boxes.append(Box.around(*top_left.min(axis=0), *bottom_right.max(axis=0)))
    return reduce(Box.joined, boxes, NOWHERE)


def paint(gpu: Gpu, ground: tuple[float, ...] | None, parts: Parts, canvas: Canvas, region: Box) -> None:
    """Fills `region` with the premultiplied `ground`, if there is one, and draws the parts over it."""
    if ground is not None:
        uncovered = [region]
        if parts and isinstance(lowest := parts[0], Sprite):  # drawing it together with the ground saves a pass
            parts = parts[1:]
            _paint_sprite(gpu, lowest, canvas, ground)
            uncovered = region.without(_box_of(lowest))
        # llvmpipe fills a float target faster with a draw than with a clear.
        canvas.draw(gpu.program("box_shadows/ground.frag"), uncovered, ground=ground)
    for part in parts:
        if isinstance(part, Shapes):
            _paint_shapes(gpu, part, canvas)
        else:
            _paint_sprite(gpu, part, canvas)


def _box_of(sprite: Sprite) -> Box:
    return Box.around(*sprite.corner, *sprite.corner + sprite.span)


def _paint_sprite(gpu: Gpu, sprite: Sprite, canvas: Canvas, ground: tuple[float, ...] | None = None) -> None:
    """Draws a sprite. With a `ground`, it is drawn over that colour and replaces the canvas's contents."""
    canvas.draw(
        gpu.program("box_shadows/sprite.frag", ONE_CHANNEL=sprite.texture.components == 1),
        _box_of(sprite),
        blend="over" if ground is None else None,
        ground=CLEAR if ground is None else ground,
        picture=sprite.texture,
        corner=sprite.corner,
        span=sprite.span,
        tint=sprite.tint,
    )


def _paint_shapes(gpu: Gpu, shapes: Shapes, canvas: Canvas) -> None:
    left, top, right, bottom = canvas.tile
    top_left, bottom_right = np.clip(_corners(shapes, canvas.pixel_scale), (left, top), (right, bottom))
    areas = (bottom_right - top_left).prod(axis=1)
    visible = (areas > 0) & (shapes.rows[:, ALPHA] > 0)
    if not visible.any():
        return
    rows, areas = shapes.rows[visible], areas[visible]
    rows[:, LENGTHS] *= canvas.pixel_scale
    instances = np.column_stack([rows, np.floor(top_left[visible]), np.ceil(bottom_right[visible])]).astype(np.float32)

    element = np.multiply(shapes.element, canvas.pixel_scale)
    region = canvas.tile.without(NOWHERE if shapes.clip == INSIDE else _covered_box(element))
    branches = _branches(rows)
    starts_batch = np.diff(np.cumsum(areas) // MAX_SAMPLES_PER_DRAW) > 0
    if gpu.software:
        differs = (branches[1:] != branches[:-1]).any(axis=1)
        starts_batch |= differs & (np.maximum(areas[1:], areas[:-1]) >= LARGE_SHAPE_SAMPLES)
    for batch in np.split(np.arange(len(rows)), np.flatnonzero(starts_batch) + 1):
        program = _program(gpu, branches[batch], shapes.clip)
        quads = Geometry.quads(len(batch), instances[batch], ("4f 2f 4f 4f /i", "box", "edge", "color", "bounds"))
        canvas.draw(program, region, blend="over", geometry=quads, clip_box=element[:4], clip_radius=element[RADIUS])


def _corners(shapes: Shapes, pixel_scale: float) -> Floats:
    """The corners of each shape's quad in samples, as an array of the top left corners and one of the bottom right."""
    if shapes.clip == INSIDE:
        element = np.multiply(shapes.element, pixel_scale)
        centres = np.tile(element[CENTRE], (len(shapes.rows), 1))
        reach = element[HALF_SIZE] + 1
    else:
        lengths = shapes.rows[:, LENGTHS] * pixel_scale
        centres = lengths[:, CENTRE]
        reach = lengths[:, HALF_SIZE] + 3 * _with_pixel_filter(lengths[:, SIGMA])[:, None]
    return np.array([centres - reach, centres + reach])


def _with_pixel_filter(sigmas: Floats) -> Floats:
    return np.sqrt(sigmas**2 + PIXEL_VARIANCE)


def _covered_box(element: Floats) -> Box:
    """A box of samples that the rounded element covers completely."""
    reach = element[HALF_SIZE] - (1 - math.sqrt(0.5)) * element[RADIUS] - 2
    return Box.around(*element[CENTRE] - reach, *element[CENTRE] + reach)


def _branches(rows: Floats) -> NDArray[np.bool_]:
    """For each shape, whether it needs the shader's SHARP, STAIRS and ARCS branches."""
    soft = rows[:, SIGMA] > 0
    arcs = rows[:, RADIUS] > MAX_STAIRS_RADIUS * _with_pixel_filter(rows[:, SIGMA])
    return np.column_stack([rows[:, SIGMA] < SHARP_SIGMA, soft & ~arcs, soft & arcs])


def _program(gpu: Gpu, branches: NDArray[np.bool_], clip: int) -> Program:
    """The shader with only the branches that some shape needs, because a software renderer runs every branch."""
    sharp, stairs, arcs = (bool(needs.any()) for needs in branches.T)
    return gpu.program(
        "box_shadows/shapes.frag",
        "box_shadows/shapes.vert",
        SHARP=sharp,
        STAIRS=stairs,
        ARCS=arcs,
        CLIP=clip,
        PIXEL_VARIANCE=PIXEL_VARIANCE,
        SHARP_SIGMA=SHARP_SIGMA,
        MAX_STAIRS_RADIUS=MAX_STAIRS_RADIUS,
    )
