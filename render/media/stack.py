"""Describes a picture as the CSS box shadows of one box. Lengths are in CSS pixels."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..scene.color import Color
from ..scene.shadows import Shadow
from ..scene.units import Size

CLEAR = Color(0, 0, 0, 0)


class Stack(NamedTuple):
    """A page that holds one box and its shadows."""

    size: Size  # of the page
    ground: Color
    box: tuple[float, float, float, float]  # left, top, width, height
    radius: float
    shadows: Sequence[Shadow]  # the first is on top
    fill: Color = CLEAR
    is_chain: bool = False  # the shadows are drop-shadow() filters, so each is also cast by those before it


class Square(NamedTuple):
    x: float  # x and y are the square's centre on the page
    y: float
    side: float
    blur: float
    color: Color


def stack_of_squares(size: Size, ground: Color, squares: Iterable[Square], side: float, roundness: float) -> Stack:
    """Builds a stack that paints squares anywhere on the page, with the first square on top.

    `side` is the size of a typical square, and `roundness` runs from 0 for sharp corners to 1 for a circle of that size.
    Browsers snap a box to whole pixels, but not its shadows. So the box has a whole size, and each shadow's spread
    makes up the difference. The box lies off the page, because no shadow shows under the box itself.
    """
    box = 2 * max(1, round(side / 2))
    centre = -1.5 * box
    shadows = [Shadow(x - centre, y - centre, blur, (width - box) / 2, color) for x, y, width, blur, color in squares]
    return Stack(size, ground, (-2 * box, -2 * box, box, box), roundness * box / 2, shadows)
