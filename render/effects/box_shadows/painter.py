"""Draws a picture's parts over a ground."""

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
from .parts import ALPHA, CENTRE, HALF_SIZE, INSIDE, LENGTHS, RADIUS, SIGMA, Cutout, Parts, Shapes

# These three are also the shader's: a pixel's own blur, the sigma below which an edge is drawn as sharp, and the
# largest radius, in sigmas, whose corner can pass for a staircase.
PIXEL_VARIANCE, SHARP_SIGMA, WIDEST_STAIRS = 1 / 12, 0.5, 4.0
# Keeps one draw well under the time that a driver allows it.
SAMPLES_A_DRAW = 100_000_000
# On a software renderer, a shape of this many samples is worth a draw of its own, with only the branches that it needs.
LARGE = 40_000


def bounds_of(parts: Parts, pixel_scale: float) -> Box:
    """The parts leave all outside these samples as it was."""
    boxes = []
    for part in parts:
        if isinstance(part, Cutout):
            boxes.append(_box_of(part))
        elif len(part.rows):
            least, most = _corners(part, pixel_scale)
            boxes.append(Box.around(*least.min(axis=0), *most.max(axis=0)))
    return reduce(Box.joined, boxes, NOWHERE)


def paint(gpu: Gpu, ground: tuple[float, ...], parts: Parts, canvas: Canvas, region: Box) -> None:
    """`ground` is premultiplied, and fills `region`. It is drawn, since llvmpipe clears floats more slowly."""
    bare = [region]
    if parts and isinstance(lowest := parts[0], Cutout):
        parts = parts[1:]
        _paint_cutout(gpu, lowest, canvas, ground)
        bare = region.without(_box_of(lowest))
    canvas.draw(gpu.program("box_shadows/ground.frag"), bare, ground=ground)
    for part in parts:
        if isinstance(part, Shapes):
            _paint_shapes(gpu, part, canvas)
        else:
            _paint_cutout(gpu, part, canvas)


def _box_of(cutout: Cutout) -> Box:
    return Box.around(*cutout.corner, *cutout.corner + cutout.span)


def _paint_cutout(gpu: Gpu, cutout: Cutout, canvas: Canvas, ground: tuple[float, ...] | None = None) -> None:
    """With a `ground`, the two replace what is on the canvas."""
    canvas.draw(
        gpu.program("box_shadows/cutout.frag", ONE_CHANNEL=cutout.texture.components == 1),
        _box_of(cutout),
        blend="over" if ground is None else None,
        ground=CLEAR if ground is None else ground,
        picture=cutout.texture,
        corner=cutout.corner,
        span=cutout.span,
        tint=cutout.tint,
    )


def _paint_shapes(gpu: Gpu, shapes: Shapes, canvas: Canvas) -> None:
    left, top, right, bottom = canvas.tile
    least, most = np.clip(_corners(shapes, canvas.pixel_scale), (left, top), (right, bottom))
    areas = (most - least).prod(axis=1)
    seen = (areas > 0) & (shapes.rows[:, ALPHA] > 0)
    if not seen.any():
        return
    rows, areas = shapes.rows[seen], areas[seen]
    rows[:, LENGTHS] *= canvas.pixel_scale
    instances = np.column_stack([rows, np.floor(least[seen]), np.ceil(most[seen])]).astype(np.float32)

    element = np.multiply(shapes.element, canvas.pixel_scale)
    region = canvas.tile.without(NOWHERE if shapes.clip == INSIDE else _well_inside(element))
    branches = _branches(rows)
    is_cut = np.diff(np.cumsum(areas) // SAMPLES_A_DRAW) > 0
    if gpu.software:
        differs = (branches[1:] != branches[:-1]).any(axis=1)
        is_cut |= differs & (np.maximum(areas[1:], areas[:-1]) >= LARGE)
    for batch in np.split(np.arange(len(rows)), np.flatnonzero(is_cut) + 1):
        program = _program(gpu, branches[batch], shapes.clip)
        quads = Geometry.quads(len(batch), instances[batch], ("4f 2f 4f 4f /i", "box", "edge", "color", "bounds"))
        canvas.draw(program, region, blend="over", geometry=quads, clip_box=element[:4], clip_radius=element[RADIUS])


def _corners(shapes: Shapes, pixel_scale: float) -> Floats:
    """Of each shape's quad, in samples: all the top left ones, and all the bottom right."""
    if shapes.clip == INSIDE:
        element = np.multiply(shapes.element, pixel_scale)
        centres = np.tile(element[CENTRE], (len(shapes.rows), 1))
        reach = element[HALF_SIZE] + 1
    else:
        lengths = shapes.rows[:, LENGTHS] * pixel_scale
        centres = lengths[:, CENTRE]
        reach = lengths[:, HALF_SIZE] + 3 * _with_a_pixels_blur(lengths[:, SIGMA])[:, None]
    return np.array([centres - reach, centres + reach])


def _with_a_pixels_blur(sigmas: Floats) -> Floats:
    return np.sqrt(sigmas**2 + PIXEL_VARIANCE)


def _well_inside(element: Floats) -> Box:
    """Samples that a rounded box covers wholly."""
    reach = element[HALF_SIZE] - (1 - math.sqrt(0.5)) * element[RADIUS] - 2
    return Box.around(*element[CENTRE] - reach, *element[CENTRE] + reach)


def _branches(rows: Floats) -> NDArray[np.bool_]:
    """Whether each shape needs the shader's SHARP, STAIRS and ARCS."""
    soft = rows[:, SIGMA] > 0
    arcs = rows[:, RADIUS] > WIDEST_STAIRS * _with_a_pixels_blur(rows[:, SIGMA])
    return np.column_stack([rows[:, SIGMA] < SHARP_SIGMA, soft & ~arcs, soft & arcs])


def _program(gpu: Gpu, branches: NDArray[np.bool_], clip: int) -> Program:
    """A software renderer runs every branch, so the shader holds only those that some shape needs."""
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
        WIDEST_STAIRS=WIDEST_STAIRS,
    )
