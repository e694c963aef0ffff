"""Easing curves: those of CSS, and springs."""

import math
import re
from array import array
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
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
SPRING = re.compile(rf"spring(?:\({NUMBER}?\))?")
DEFAULT_BOUNCE, MAX_BOUNCE = 0.35, 0.9
SPRING_DECAY = 8  # the swing shrinks by a factor of e this many times before the spring reaches its key
MAX_STOPS = 1000


def _handles(name: str) -> Handles:
    if name in NAMED:
        return NAMED[name]
    match = CUBIC_BEZIER.fullmatch(name)
    if not match:
        hint = suggestion(
            name, [*NAMED, *JUMPS, "spring", "spring(bounce)", "cubic-bezier(x1, y1, x2, y2)", "linear(0, ..., 1)"]
        )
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
    if name.startswith("linear("):
        return _through_stops(name)
    if match := SPRING.fullmatch(name):
        return _spring(float(match[1] or DEFAULT_BOUNCE))
    x1, y1, x2, y2 = _handles(name)
    return _cubic(x1, x2), _cubic(y1, y2)


def _spring(bounce: float) -> tuple[Sequence[float], Sequence[float]]:
    """A damped spring that starts from rest, and has settled at the key. Its damping ratio is 1 - bounce."""
    if not 0 <= bounce <= MAX_BOUNCE:
        raise ValueError(f"a spring's bounce must be from 0 to {MAX_BOUNCE}, not {bounce:g}")
    frequency = max(SPRING_DECAY * math.sqrt(1 / (1 - bounce) ** 2 - 1), 1e-6)

    def travelled(time: float) -> float:
        swing = math.cos(frequency * time) + SPRING_DECAY / frequency * math.sin(frequency * time)
        return 1 - math.exp(-SPRING_DECAY * time) * swing

    times = array("d", (index / SAMPLES for index in range(SAMPLES + 1)))
    return times, array("d", (travelled(time) / travelled(1) for time in times))


def _through_stops(name: str) -> tuple[Sequence[float], Sequence[float]]:
    """CSS's linear(). Each stop is a value with up to two percentages of the time, and the others are spread evenly."""
    values: list[float] = []
    given: dict[int, float] = {}  # the times that are written, by the index of their value
    stops = name.removeprefix("linear(").removesuffix(")").split(",")
    for stop in stops[: MAX_STOPS + 1]:
        shares = [word[:-1] for word in stop.split() if word.endswith("%")]
        numbers = [word for word in stop.split() if not word.endswith("%")]
        are_numbers = all(re.fullmatch(NUMBER, word) and abs(float(word)) <= 1000 for word in (*numbers, *shares))
        if len(numbers) != 1 or len(shares) > 2 or not are_numbers or abs(float(numbers[0])) > 10:
            raise ValueError(
                f"in linear(), {stop.strip()!r:.60} must be a number from -10 to 10 and up to two percentages"
            )
        given |= {len(values) + index: float(share) / 100 for index, share in enumerate(shares)}
        values += [float(numbers[0])] * max(len(shares), 1)
    if not 2 <= len(stops) <= MAX_STOPS or not name.endswith(")"):
        raise ValueError(f"linear() needs from 2 to {MAX_STOPS} stops with commas between them, and a closing bracket")
    given = {0: 0.0, len(values) - 1: 1.0} | given
    known = list(zip(sorted(given), accumulate((given[index] for index in sorted(given)), max), strict=True))
    times = [
        early + (late - early) * step / (j - i) for (i, early), (j, late) in pairwise(known) for step in range(j - i)
    ]
    times.append(known[-1][1])

    def extended(time: float, index: int) -> float:
        """Interpolates between the stops. Outside them, it extends the line through the two nearest."""
        early, late = times[index : index + 2]
        return values[index + 1] + (
            (values[index + 1] - values[index]) * (time - late) / (late - early) if late > early else 0
        )

    before, after = [min(times[0], 0.0), times[0]], [times[-1], max(times[-1], 1.0)]
    values = [*(extended(time, 0) for time in before), *values, *(extended(time, len(times) - 2) for time in after)]
    return [*before, *times, *after], values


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
    after = bisect_right(times, progress)
    before = after - 1
    rise = values[after] - values[before]
    return values[before] + rise * (progress - times[before]) / (times[after] - times[before])


def _check(name: str) -> str:
    name = " ".join(name.lower().split()).removesuffix(";").strip()
    if not name.startswith("linear("):  # only there do spaces separate anything
        name = name.replace(" ", "")
    name = BY_LETTERS.get(re.sub("[-_]", "", name), name)
    if name.startswith(("linear(", "spring")):
        curve(name)
    elif name not in JUMPS:
        _handles(name)
    return name


Ease = Annotated[str, AfterValidator(_check)]
