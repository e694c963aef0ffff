"""A picture as CSS box shadows on one box. Lengths are CSS pixels."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..scene.color import Color
from ..scene.units import Size

CLEAR = Color(0, 0, 0, 0)


class Shadow(NamedTuple):
    x: float
    y: float
    blur: float
    spread: float
    color: Color
    inset: bool = False


class Stack(NamedTuple):
    size: Size  # of the page
    ground: Color
    box: tuple[float, float, float, float]  # left, top, width, height
    radius: float
    shadows: Sequence[Shadow]  # the first is on top
    fill: Color = CLEAR


class Square(NamedTuple):
    x: float  # its centre on the page
    y: float
    side: float
    blur: float
    color: Color


def stack_of_squares(size: Size, ground: Color, squares: Iterable[Square], side: float, roundness: float) -> Stack:
    """Squares anywhere on the page, the first on top. `roundness`, from 0 to 1 for a circle, is that of one of `side`.

    Browsers snap a box to whole pixels but not its shadows, so the box is whole and spread gives the rest. It sits off
    the page, since no shadow shows under the box itself.
    """
    box = 2 * max(1, round(side / 2))
    centre = -1.5 * box
    shadows = [Shadow(x - centre, y - centre, blur, (own - box) / 2, color) for x, y, own, blur, color in squares]
    return Stack(size, ground, (-2 * box, -2 * box, box, box), roundness * box / 2, shadows)
