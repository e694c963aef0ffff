"""A picture as CSS box shadows on one box. Lengths are CSS pixels."""

from collections.abc import Sequence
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
