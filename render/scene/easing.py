"""Easing curves, by their CSS names."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator

from ..errors import suggestion

Handles = tuple[float, ...]

# The control points are those of the CSS Easing Functions specification. `spline` makes the pointer follow a curved
# path, and makes any other value ease in and out.
NAMED: dict[str, Handles] = {
    "linear": (0, 0, 1, 1),
    "ease": (0.25, 0.1, 0.25, 1),
    "ease-in": (0.42, 0, 1, 1),
    "ease-out": (0, 0, 0.58, 1),
    "ease-in-out": (0.42, 0, 0.58, 1),
    "spline": (1 / 3, 0, 2 / 3, 1),
}
JUMPS = {"hold": 0.0, "step-end": 0.0, "step-start": 1.0}
BY_LETTERS = {name.replace("-", ""): name for name in (*NAMED, *JUMPS)}  # for easeInOut and ease_in_out
SAMPLES = 2048
NUMBER = r"([+-]?(?:\d*+\.\d++|\d++)(?:e[+-]?\d++)?)"
CUBIC_BEZIER = re.compile(rf"cubic-bezier\({NUMBER},{NUMBER},{NUMBER},{NUMBER}\)")


def _handles(name: str) -> Handles:
    if name in NAMED:
        return NAMED[name]
    match = CUBIC_BEZIER.fullmatch(name)
    if not match:
        hint = suggestion(name, [*NAMED, *JUMPS, "cubic-bezier(x1, y1, x2, y2)"])
        raise ValueError(f"unknown ease {name!r:.60}. {hint}")
    x1, y1, x2, y2 = map(float, match.groups())
    if not (0 <= x1 <= 1 and 0 <= x2 <= 1 and abs(y1) <= 10 and abs(y2) <= 10):
        raise ValueError(f"in {name}, x1 and x2 must be from 0 to 1, and y1 and y2 from -10 to 10")
    return x1, y1, x2, y2


@lru_cache(maxsize=256)
def curve(name: str) -> tuple[Sequence[float], Sequence[float]]:
    """Samples of the ease as (time fractions, value fractions), for interpolation. Swap the two to invert the ease."""
    if name in JUMPS:
        return [0.0, 1.0], [JUMPS[name]] * 2
    if name == "linear":
        return [0.0, 1.0], [0.0, 1.0]
    x1, y1, x2, y2 = _handles(name)
    return _cubic(x1, x2), _cubic(y1, y2)


def _cubic(first: float, second: float) -> Sequence[float]:
    """Samples of the Bezier curve from 0 to 1 with these two control values. numpy reads an array without copying it."""
    steps = (index / SAMPLES for index in range(SAMPLES + 1))
    return array("d", (3 * s * (1 - s) * ((1 - s) * first + s * second) + s**3 for s in steps))


def eased(name: str, progress: float) -> float:
    if progress < 0:
        return 0.0
    if progress >= 1:
        return 1.0
    times, values = curve(name)
    after = max(1, bisect_left(times, progress))
    before = after - 1
    rise = values[after] - values[before]
    return values[before] + rise * (progress - times[before]) / (times[after] - times[before])


def _check(name: str) -> str:
    name = "".join(name.lower().split()).removesuffix(";")
    name = BY_LETTERS.get(re.sub("[-_]", "", name), name)
    if name not in JUMPS:
        _handles(name)
    return name


Ease = Annotated[str, AfterValidator(_check)]
