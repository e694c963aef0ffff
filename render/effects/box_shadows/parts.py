"""What a picture is made of: blurred, rounded boxes and cut-outs. A stack of CSS shadows is made of such boxes."""

from collections.abc import Sequence
from typing import NamedTuple

import moderngl
import numpy as np

from ...arrays import Floats
from ...media.stack import Shadow, Stack

OUTSIDE, ANYWHERE, INSIDE = 1, 0, -1
# The columns of `Shapes.rows`.
CENTRE, HALF_SIZE, SIGMA, ALPHA = slice(0, 2), slice(2, 4), 5, 9
LENGTHS, RADIUS = slice(0, 6), 4


class Shapes(NamedTuple):
    """A row for each shape, the last on top: centre x and y, half width and height, radius, sigma, premultiplied RGBA.

    Lengths are output pixels. With a `clip`, they stay outside the `element`, or are holes in a coat on its inside.
    With an element and no clip, its opaque fill will be painted over them.
    """

    rows: Floats
    clip: int = ANYWHERE
    element: Sequence[float] = (0, 0, 0, 0, 0)  # the first five numbers of a row


class Cutout(NamedTuple):
    """A texture on a box of the frame, in samples."""

    texture: moderngl.Texture
    corner: Floats
    span: Floats
    tint: tuple[float, ...] = (1, 1, 1, 1)


Parts = list[Shapes | Cutout]
Picture = Stack | Parts


def parts_of(picture: Picture) -> Parts:
    """A stack's are in CSS's painting order: outer shadows, the fill, inset shadows."""
    if not isinstance(picture, Stack):
        return picture
    left, top, width, height = picture.box
    radius = min(picture.radius, width / 2, height / 2)
    element = (left + width / 2, top + height / 2, width / 2, height / 2, radius)
    outer = _rows(element, [shadow for shadow in reversed(picture.shadows) if not shadow.inset], 1)
    inset = [shadow for shadow in reversed(picture.shadows) if shadow.inset]
    parts: Parts = []
    if min(left + width, top + height) <= 0:  # off the page
        parts.append(Shapes(outer))
    else:
        # An opaque fill hides what is under it, and a clip as well would let the ground through at its soft rim.
        parts.append(Shapes(outer, ANYWHERE if picture.fill.alpha == 1 else OUTSIDE, element))
    if picture.fill.alpha > 0:
        parts.append(Shapes(np.array([[*element, 0, *picture.fill.premultiplied]])))
    if inset:
        parts.append(Shapes(_rows(element, inset, -1), INSIDE, element))
    return parts


def _rows(element: Sequence[float], shadows: Sequence[Shadow], outward: int) -> Floats:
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
