"""The two primitives that the painter draws: blurred, rounded boxes, and sprites. CSS shadows convert to such boxes."""

from collections.abc import Sequence
from typing import NamedTuple

import moderngl
import numpy as np

from ...arrays import Floats
from ...media.stack import Stack
from ...scene.shadows import Shadow

# Where shapes are visible, relative to their element. The values are those of CLIP in the shader.
OUTSIDE, ANYWHERE, INSIDE = 1, 0, -1
# The columns of `Shapes.rows`.
CENTRE, HALF_SIZE, SIGMA, ALPHA = slice(0, 2), slice(2, 4), 5, 9
LENGTHS, RADIUS = slice(0, 6), 4


class Shapes(NamedTuple):
    """Blurred, rounded boxes. Lengths are in output pixels, and the last row is drawn on top.

    A row holds the centre's x and y, half the width and height, the radius, the sigma and premultiplied RGBA.
    `element` is the CSS box that casts the shadows. With `clip` OUTSIDE, the shapes are hidden under it. With INSIDE
    they are inset shadows, which colour the element everywhere except within the shape. With ANYWHERE, the element
    is opaque and is painted afterwards, so the painter may skip the area under it.
    """

    rows: Floats
    clip: int = ANYWHERE
    element: Sequence[float] = (0, 0, 0, 0, 0)  # the first five numbers of a row


class Sprite(NamedTuple):
    """A texture drawn on a rectangle of the frame. The top left corner and the span are in samples."""

    texture: moderngl.Texture
    corner: Floats
    span: Floats
    tint: tuple[float, ...] = (1, 1, 1, 1)  # premultiplied

    def scaled(self, factor: float) -> "Sprite":
        return self._replace(corner=self.corner * factor, span=self.span * factor)


Parts = list[Shapes | Sprite]
Drawing = Stack | Parts


def parts_of(stack: Stack) -> Parts:
    """Converts a stack to shapes in CSS's painting order: the outer shadows, the fill, and then the inset shadows."""
    left, top, width, height = stack.box
    radius = min(stack.radius, width / 2, height / 2)
    element = (left + width / 2, top + height / 2, width / 2, height / 2, radius)
    outer = _rows(element, [shadow for shadow in reversed(stack.shadows) if not shadow.inset], 1)
    inset = [shadow for shadow in reversed(stack.shadows) if shadow.inset]
    parts: Parts = []
    if min(left + width, top + height) <= 0:  # off the page
        parts.append(Shapes(outer))
    else:
        # An opaque fill hides the shadows by itself. Clipping them too would let the ground show at its antialiased edge.
        parts.append(Shapes(outer, ANYWHERE if stack.fill.alpha == 1 else OUTSIDE, element))
    if stack.fill.alpha > 0:
        parts.append(Shapes(np.array([[*element, 0, *stack.fill.premultiplied]])))
    if inset:
        parts.append(Shapes(_rows(element, inset, -1), INSIDE, element))
    return parts


def _rows(element: Sequence[float], shadows: Sequence[Shadow], outward: int) -> Floats:
    """The rows of `Shapes` for these shadows. `outward` is 1 if spread grows a shape, and -1 if it shrinks it."""
    table = np.array([(x, y, blur, spread, *color) for x, y, blur, spread, color, _ in shadows]).reshape(-1, 8)
    offsets, sigmas, growth = table[:, :2], table[:, 2] / 2, outward * table[:, 3]
    rgb, alpha = table[:, 4:7], table[:, 7:]
    half_size = np.maximum(np.array(element[HALF_SIZE]) + growth[:, None], 0)
    # The outset-adjusted radius of CSS Backgrounds 3: a sharp corner stays sharp and a circle stays a circle.
    radius = element[RADIUS]
    coverage = radius / max(*element[HALF_SIZE], 1e-9)
    sharpness = (1 - radius / np.maximum(growth, max(radius, 1e-9))) ** 3 * (1 - coverage**3)
    radii = np.clip(radius + growth * (1 - sharpness), 0, half_size.min(axis=1))
    return np.column_stack([element[CENTRE] + offsets, half_size, radii, sigmas, rgb * alpha, alpha])
